using System;
using UnityEngine;

namespace Vatkit.Editor
{
    /// <summary>Gives a prefab its renderers: on the root, or on children if there are LODs or an offset.</summary>
    internal static class Renderers
    {
        public static void Add(GameObject root, (Mesh mesh, uint[] slots)[] lods, Material[] materials, Vector3 offset)
        {
            // Every instance in a scene overrides the root's position.
            bool onRoot = lods.Length == 1 && offset.x == 0 && offset.y == 0 && offset.z == 0;
            var levels = new LOD[lods.Length];
            for (int lod = 0; lod < lods.Length; lod++)
            {
                var holder = onRoot ? root : new GameObject("LOD" + lod);
                if (!onRoot)
                {
                    holder.transform.SetParent(root.transform, false);
                    holder.transform.localPosition = offset;
                }
                holder.AddComponent<MeshFilter>().sharedMesh = lods[lod].mesh;
                var renderer = holder.AddComponent<MeshRenderer>();
                renderer.sharedMaterials = Array.ConvertAll(lods[lod].slots, slot => materials[slot]);
                // Off, since ray tracing runs no vertex stage and would show the rest mesh.
                renderer.rayTracingMode = 0;
                levels[lod] = new LOD(lod + 1 < lods.Length ? 0.5f / (1 << lod) : 0, new Renderer[] { renderer });
            }
            if (lods.Length == 1)
                return;
            var group = root.AddComponent<LODGroup>();
            group.SetLODs(levels);
            group.RecalculateBounds();
        }
    }
}
