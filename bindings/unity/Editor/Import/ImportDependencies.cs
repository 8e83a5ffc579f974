using System.IO;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using Vatkit.Editor.Native;

namespace Vatkit.Editor
{
    /// <summary>What makes Unity import a recipe again. Nothing may be registered during an import.</summary>
    internal static class ImportDependencies
    {
        const string LibraryKey = "vatkit/library", PipelineKey = "vatkit/pipeline", InputsKey = "vatkit/inputs/";

        static string StateFolder => Path.Combine(ProjectPaths.Root, "Library", "vatkit");

        public static void Declare(AssetImportContext ctx)
        {
            ctx.DependsOnCustomDependency(LibraryKey);
            ctx.DependsOnCustomDependency(PipelineKey);
            // Covers what Unity does not scan: caches outside the project, new frames, and what a cache refers to.
            ctx.DependsOnCustomDependency(InputsKey + Id(ctx.assetPath));
            foreach (string file in RecipeFiles.Inputs(ProjectPaths.OnDisk(ctx.assetPath)))
                if (ProjectPaths.AssetPathOf(file) is string path)
                    ctx.DependsOnSourceAsset(path);
        }

        public static void RecordImport(string recipePath, Bake bake) => Save(Id(recipePath) + ".imported", bake.Fingerprint);

        /// <summary>Returns whether the recipe needs a refresh; Unity may have imported these inputs already.</summary>
        public static bool RegisterInputs(string recipePath, string fingerprint)
        {
            string id = Id(recipePath);
            if (Load(id + ".imported") == fingerprint || Load(id + ".fingerprint") == fingerprint)
                return false;
            Register(InputsKey + id, fingerprint);
            Save(id + ".fingerprint", fingerprint);
            return true;
        }

        public static void RegisterPipeline(bool hdrp) => Register(PipelineKey, hdrp ? "hdrp" : "other");

        /// <summary>Restores the last values, so that a restart bakes nothing again.</summary>
        public static void RegisterAtStart()
        {
            if (Directory.Exists(StateFolder))
                foreach (string file in Directory.GetFiles(StateFolder, "*.fingerprint"))
                    Register(InputsKey + Path.GetFileNameWithoutExtension(file), File.ReadAllText(file));
            Register(LibraryKey, Library.Version);
        }

        static void Register(string key, string value) =>
            AssetDatabase.RegisterCustomDependency(key, Hash128.Compute(value));

        static string Id(string recipePath) => Hash128.Compute(recipePath).ToString();

        static string Load(string name)
        {
            string file = Path.Combine(StateFolder, name);
            return File.Exists(file) ? File.ReadAllText(file) : null;
        }

        static void Save(string name, string text)
        {
            Directory.CreateDirectory(StateFolder);
            File.WriteAllText(Path.Combine(StateFolder, name), text);
        }
    }
}
