using UnityEngine;

namespace Vatkit.Editor.Tests
{
    public static class SampleRig
    {
        /// <summary>A unit triangle on one bone that rises by 1 in a second, scaled by 2 within a root scaled by 3.</summary>
        public static (GameObject rig, AnimationClip clip) Make()
        {
            var (rig, body, bone) = (new GameObject("rig"), new GameObject("body"), new GameObject("bone"));
            rig.transform.localScale = new Vector3(3, 3, 3);
            body.transform.SetParent(rig.transform, false);
            body.transform.localScale = new Vector3(2, 2, 2);
            bone.transform.SetParent(body.transform, false);
            rig.AddComponent<Animator>();

            var weight = new BoneWeight { weight0 = 1 };
            var facing = new Vector3(0, 0, 1);
            var skin = body.AddComponent<SkinnedMeshRenderer>();
            skin.bones = new[] { bone.transform };
            skin.sharedMesh = new Mesh
            {
                vertices = new[] { new Vector3(0, 0, 0), new Vector3(1, 0, 0), new Vector3(0, 1, 0) },
                normals = new[] { facing, facing, facing },
                triangles = new[] { 0, 1, 2 },
                boneWeights = new[] { weight, weight, weight },
                bindposes = new[] { Matrix4x4.identity },
            };
            var clip = new AnimationClip { name = "rise", frameRate = 10 };
            var rise = AnimationCurve.Linear(0, 0, 1, 1);
            UnityEditor.AnimationUtility.SetEditorCurve(
                clip, UnityEditor.EditorCurveBinding.FloatCurve("body/bone", typeof(Transform), "m_LocalPosition.y"), rise);
            return (rig, clip);
        }
    }
}
