using System;
using System.Collections.Generic;
using UnityEngine;
using UnityEngine.Events;

namespace Vatkit
{
    /// <summary>Plays the VAT on this object and its children. While disabled, the material plays by itself.</summary>
    [AddComponentMenu("vatkit/VAT Player")]
    [DisallowMultipleComponent]
    public sealed class VatPlayer : MonoBehaviour
    {
        static readonly int PlayerFrames = Shader.PropertyToID("_playerFrames");
        static readonly int ClipFirstFrame = Shader.PropertyToID("_clipFirstFrame");
        static readonly int ClipFrameCount = Shader.PropertyToID("_clipFrameCount");
        static readonly int ClipLoops = Shader.PropertyToID("_B_clipLoops");
        static readonly int PlayOnce = Shader.PropertyToID("_B_playOnce");
        static readonly int FadeClip = Shader.PropertyToID("_fadeClip");
        static readonly int FadeFrames = Shader.PropertyToID("_fadeFrames");

        [Tooltip("With none, the whole animation of the material plays.")]
        public VatClip[] clips = Array.Empty<VatClip>();

        public bool playOnEnable = true;

        [Tooltip("Off plays once and holds the last frame.")]
        public bool repeat = true;

        [Tooltip("Negative plays backwards.")]
        public float speed = 1;

        [Tooltip("Raised when a clip that plays once reaches its end.")]
        public UnityEvent finished = new UnityEvent();

        readonly List<Renderer> renderers = new List<Renderer>();
        MaterialPropertyBlock block;
        VatPlayhead playhead;
        VatClip? current;
        VatFade fade;

        public bool IsPlaying { get; private set; }

        public VatClip Clip => current ??= clips.Length > 0 ? clips[0] : ClipOfMaterial();

        /// <summary>Counted from 0 within the clip.</summary>
        public float Frame => (float)playhead.Frame;

        public float Seconds => Clip.fps > 0 ? (float)(playhead.Frame / Clip.fps) : 0;

        int FrameCount => Math.Max(1, Clip.frameCount);

        /// <summary>Resumes, or starts again if the clip has finished.</summary>
        public void Play()
        {
            if (!repeat && playhead.AtEnd(speed, FrameCount))
                Rewind();
            IsPlaying = true;
        }

        /// <summary>Plays the named clip from its start.</summary>
        public void Play(string clipName) => CrossFade(clipName, 0);

        /// <summary>Plays the named clip from its start, while the present one goes on and fades out.</summary>
        public void CrossFade(string clipName, float seconds)
        {
            int index = Array.FindIndex(clips, clip => clip.name == clipName);
            if (index < 0)
            {
                string names = string.Join(", ", Array.ConvertAll(clips, clip => clip.name));
                throw new ArgumentException($"{name} has no clip named \"{clipName}\"; its clips are: {names}");
            }
            fade = new VatFade(Clip, playhead, repeat, seconds);
            current = clips[index];
            Rewind();
            IsPlaying = true;
        }

        public void Pause() => IsPlaying = false;

        public void Seek(float seconds) => MoveTo((double)seconds * Clip.fps);

        public void SeekFrame(float frame) => MoveTo(frame);

        void MoveTo(double frame)
        {
            if (double.IsNaN(frame) || double.IsInfinity(frame))
                throw new ArgumentException($"{name} cannot seek to {frame}; give a finite position");
            playhead.Seek(frame, FrameCount, repeat);
            if (isActiveAndEnabled)
                Show(true);
        }

        void Rewind() => MoveTo(speed < 0 ? FrameCount - 1 : 0);

        void OnEnable()
        {
            block = new MaterialPropertyBlock();
            renderers.Clear();
            foreach (var renderer in GetComponentsInChildren<Renderer>(true))
                if (VatMaterialOf(renderer) != null && renderer.GetComponentInParent<VatPlayer>(true) == this)
                    renderers.Add(renderer);
            if (playOnEnable)
            {
                Rewind();
                IsPlaying = true;
            }
            Show(true);
        }

        // Late, so that a seek in another script's Update shows on the same frame.
        void LateUpdate()
        {
            double frames = IsPlaying ? (double)Time.deltaTime * speed * Clip.fps : 0;
            bool ended = playhead.Advance(frames, FrameCount, repeat);
            fade.Advance(IsPlaying || playhead.AtEnd(speed, FrameCount) ? Time.deltaTime : 0, speed);
            Show(true);
            if (ended)
            {
                IsPlaying = false;
                finished.Invoke();
            }
        }

        void OnDisable() => Show(false);

        void Show(bool driven)
        {
            foreach (var renderer in renderers)
            {
                if (renderer == null)
                    continue;
                // Read first, to keep what other scripts have set.
                renderer.GetPropertyBlock(block);
                block.SetVector(PlayerFrames, new Vector4(Frame, (float)playhead.Previous, driven ? 1 : 0, 0));
                block.SetFloat(ClipFirstFrame, Clip.firstFrame);
                block.SetFloat(ClipFrameCount, Clip.frameCount);
                block.SetFloat(ClipLoops, Clip.seamless ? 1 : 0);
                block.SetFloat(PlayOnce, repeat ? 0 : 1);
                block.SetVector(FadeClip, fade.Range);
                block.SetVector(FadeFrames, driven ? fade.Frames : default);
                renderer.SetPropertyBlock(block);
            }
        }

        VatClip ClipOfMaterial()
        {
            foreach (var renderer in GetComponentsInChildren<Renderer>(true))
            {
                var material = VatMaterialOf(renderer);
                if (material == null)
                    continue;
                float Read(string property) => material.HasProperty(property) ? material.GetFloat(property) : 0;
                int count = (int)Read("_clipFrameCount");
                return new VatClip
                {
                    name = "",
                    firstFrame = (int)Read("_clipFirstFrame"),
                    frameCount = count >= 1 ? count : (int)Read("_frameCount"),
                    fps = Read("_houdiniFPS"),
                    seamless = Read("_B_clipLoops") != 0,
                };
            }
            return new VatClip { name = "" };
        }

        static Material VatMaterialOf(Renderer renderer) =>
            Array.Find(renderer.sharedMaterials, material => material != null && material.HasProperty("_frameCount"));
    }
}
