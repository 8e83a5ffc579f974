using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Vatkit.Editor.Native;
using Object = UnityEngine.Object;

namespace Vatkit.Editor
{
    /// <summary>Samples the skinned meshes below an object, and publishes an asset for each clip.</summary>
    public static class SkinnedBaker
    {
        /// <summary>Returns each clip's folder. Baking again updates the files in it and keeps their GUIDs.</summary>
        public static List<string> Bake(GameObject rig, IEnumerable<AnimationClip> clips, string folder)
        {
            var chosen = clips.Where(clip => clip != null).Distinct().ToList();
            if (chosen.Count == 0)
                throw new VatkitException($"{rig.name}: there is no clip to bake",
                    "give it an Animator with a controller, or select clips along with it");
            var folders = new List<string>();
            var taken = new HashSet<string>(StringComparer.OrdinalIgnoreCase);
            try
            {
                foreach (var animation in chosen)
                {
                    // Clips from different files often share a name.
                    string name = ProjectPaths.SafeName(animation.name);
                    for (int number = 2; !taken.Add(name); number++)
                        name = $"{ProjectPaths.SafeName(animation.name)}_{number}";
                    using var bar = new ProgressBar($"Baking {rig.name}: {animation.name}");
                    using var clip = Record(rig, animation, bar);
                    string loop = animation.isLooping ? "true" : "false";
                    string settings = $"{{\"engine\": \"unity\", \"name\": {JsonValue.Quote(name)}, \"loop\": {loop}}}";
                    folders.Add($"{folder}/{name}");
                    using var bake = BakeJob.Run(null, clip, settings, ProjectPaths.OnDisk(folders.Last()), bar.Cancelled);
                    foreach (var warning in bake.Report["warnings"].Items)
                        Debug.LogWarning($"{folders.Last()}: {warning.Text}");
                }
            }
            finally
            {
                AssetDatabase.Refresh();
            }
            return folders;
        }

        static Clip Record(GameObject rig, AnimationClip animation, ProgressBar bar)
        {
            if (AnimationMode.InAnimationMode())
                throw new VatkitException($"{rig.name}: an animation is being previewed",
                    "turn off Preview in the Animation or Timeline window");
            var animator = rig.GetComponent<Animator>();
            if (animation.humanMotion && (animator == null || !animator.isHuman))
                throw new VatkitException($"{rig.name}: the clip {animation.name} is humanoid",
                    "give the object an Animator with a humanoid avatar");
            var clip = new Clip(animation.frameRate);
            var copy = Object.Instantiate(rig);
            var scratch = new Mesh();
            AnimationMode.StartAnimationMode();
            try
            {
                var skins = copy.GetComponentsInChildren<SkinnedMeshRenderer>(true).Where(skin => skin.sharedMesh != null);
                var objects = skins.Select(skin => (skin, index: AddObject(clip, skin))).ToArray();
                int steps = (int)Math.Round(animation.length * animation.frameRate);
                for (int frame = 0; frame <= steps; frame++)
                {
                    if (bar.Cancelled("sampling", frame / (steps + 1f)))
                        throw new OperationCanceledException();
                    float seconds = Math.Min(frame / animation.frameRate, animation.length);
                    AnimationMode.BeginSampling();
                    AnimationMode.SampleAnimationClip(copy, animation, seconds);
                    AnimationMode.EndSampling();
                    foreach (var (skin, index) in objects)
                    {
                        skin.BakeMesh(scratch, true);
                        clip.SetPoints(index, scratch.vertices);
                        clip.SetAttribute(index, "N", scratch.normals);
                        clip.SetTransform(index, copy.transform.worldToLocalMatrix * skin.transform.localToWorldMatrix,
                            skin.enabled && skin.gameObject.activeInHierarchy);
                    }
                    clip.PushFrame();
                }
                return clip;
            }
            catch
            {
                clip.Dispose();
                throw;
            }
            finally
            {
                AnimationMode.StopAnimationMode();
                Object.DestroyImmediate(copy);
                Object.DestroyImmediate(scratch);
            }
        }

        static uint AddObject(Clip clip, SkinnedMeshRenderer skin)
        {
            var mesh = skin.sharedMesh;
            var materials = skin.sharedMaterials;
            var corners = new List<int>();
            var slots = new List<uint>();
            for (int submesh = 0; submesh < mesh.subMeshCount; submesh++)
            {
                if (mesh.GetTopology(submesh) != MeshTopology.Triangles)
                    throw new VatkitException($"{mesh.name}: submesh {submesh} is not made of triangles",
                        "turn off Keep Quads in its import settings, and remove lines and points");
                bool named = submesh < materials.Length && materials[submesh] != null && materials[submesh].name != "";
                int[] triangles = mesh.GetTriangles(submesh);
                corners.AddRange(triangles);
                uint slot = clip.AddSlot(named ? materials[submesh].name : "default");
                slots.AddRange(Enumerable.Repeat(slot, triangles.Length / 3));
            }
            uint index = clip.AddObject(skin.name);
            clip.SetTriangles(index, corners.ToArray(), slots.ToArray());
            clip.SetAttribute(index, "uv", mesh.uv);
            clip.SetAttribute(index, "Cd", mesh.colors);
            return index;
        }
    }
}
