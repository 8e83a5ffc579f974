using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;
using UnityEngine.Rendering;

namespace Vatkit.Editor
{
    /// <summary>Finds settings that break a VAT in the player only, among the prefabs and the open scenes.</summary>
    internal sealed class BuildCheck : IPreprocessBuildWithReport
    {
        const int Uv0CompressionBit = 16;

        public int callbackOrder => 0;

        public void OnPreprocessBuild(BuildReport report)
        {
            var problems = Problems();
            if (problems.Count > 0)
                throw new BuildFailedException("vatkit: " + string.Join("\n", problems));
        }

        /// <summary>Returns what is sure to break, and warns of what may.</summary>
        public static List<string> Problems()
        {
            var problems = new List<string>();
#pragma warning disable CS0618 // Later releases of Unity 6 deprecate the sort mode, which 2022.3 requires.
            var renderers = Object.FindObjectsByType<MeshRenderer>(FindObjectsInactive.Include, FindObjectsSortMode.None)
                .Where(IsVat).ToList();
#pragma warning restore CS0618
            foreach (string path in AssetDatabase.FindAssets("t:GameObject").Select(AssetDatabase.GUIDToAssetPath).Distinct())
            {
                var report = Recipe.IsRecipe(path) ? VatImportReport.Of(path) : null;
                if (report != null && report.failure.Length > 0)
                    problems.Add($"{path} was not imported, so it would be empty: {report.failure}");
                var prefab = AssetDatabase.LoadAssetAtPath<GameObject>(path);
                if (prefab != null)
                    renderers.AddRange(prefab.GetComponentsInChildren<MeshRenderer>(true).Where(IsVat));
            }
            if (renderers.Count == 0)
                return problems;

            var settings = new SerializedObject(AssetDatabase.LoadAllAssetsAtPath("ProjectSettings/ProjectSettings.asset")[0]);
            int compressed = settings.FindProperty("VertexChannelCompressionMask").intValue;
            foreach (var renderer in renderers)
            {
                if ((GameObjectUtility.GetStaticEditorFlags(renderer.gameObject) & StaticEditorFlags.BatchingStatic) != 0)
                    problems.Add($"{Describe(renderer)} is Batching Static, which moves its vertices; clear that flag");
                var filter = renderer.GetComponent<MeshFilter>();
                var mesh = filter == null ? null : filter.sharedMesh;
                if (mesh != null && !mesh.isReadable && (compressed & DataChannels(renderer, mesh)) != 0)
                    problems.Add($"{Describe(mesh)} would lose its VAT data to Vertex Compression; turn on its " +
                        "Read/Write, or take the texture coordinates out of that Player setting");
            }
            if (PlayerSettings.stripUnusedMeshComponents)
                Debug.LogWarning("vatkit: Optimize Mesh Data strips the UVs of a VAT mesh that gets its material " +
                    "only at run time; if any does, turn that off in the Player settings");
            return problems.Distinct().ToList();
        }

        /// <summary>The compression bits of the UV sets that hold addresses or pivots.</summary>
        static int DataChannels(Renderer renderer, Mesh mesh)
        {
            var material = renderer.sharedMaterials.First(VatMaterials.IsVat);
            if (material.HasProperty("_lookupTable") && material.GetTexture("_lookupTable") != null)
                return Uv0CompressionBit;
            return Enumerable.Range(1, 3).Where(set => mesh.HasVertexAttribute(VertexAttribute.TexCoord0 + set))
                .Sum(set => Uv0CompressionBit << set);
        }

        static bool IsVat(Renderer renderer) => renderer.sharedMaterials.Any(VatMaterials.IsVat);

        static string Describe(Object thing)
        {
            string path = AssetDatabase.GetAssetPath(thing);
            return $"{(string.IsNullOrEmpty(path) ? "an open scene" : path)}: {thing.name}";
        }
    }
}
