// Stand-ins for skinning with one bone, and for clips that move one bone along Y at a steady speed.
using System;

namespace UnityEngine
{
    public class SkinnedMeshRenderer : Renderer
    {
        public Mesh sharedMesh { get; set; }
        public Transform[] bones { get; set; }

        public void BakeMesh(Mesh mesh, bool useScale)
        {
            var matrix = transform.worldToLocalMatrix * bones[0].localToWorldMatrix * sharedMesh.bindposes[0];
            (mesh.vertices, mesh.normals) = (Array.ConvertAll(sharedMesh.vertices, matrix.MultiplyPoint3x4), sharedMesh.normals);
        }
    }

    public class AnimationCurve
    {
        internal float Seconds, Speed;
        public static AnimationCurve Linear(float timeStart, float valueStart, float timeEnd, float valueEnd) =>
            new AnimationCurve { Seconds = timeEnd, Speed = (valueEnd - valueStart) / (timeEnd - timeStart) };
    }

    public sealed class AnimationClip : Object
    {
        internal string Bone;
        internal AnimationCurve Curve;
        public float length => Curve.Seconds;
        public float frameRate { get; set; }
        public bool humanMotion { get; internal set; }
        public bool isLooping { get; internal set; }
    }

    public class RuntimeAnimatorController : Object { public AnimationClip[] animationClips { get; internal set; } }

    public class Animator : Behaviour
    {
        public bool isHuman => false;
        public RuntimeAnimatorController runtimeAnimatorController { get; set; }
    }
}
