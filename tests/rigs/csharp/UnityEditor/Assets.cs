// A small asset database. It imports a recipe when a declared dependency changes, keeps references to sub-assets by
// their identifiers, and refuses what Unity forbids during an import.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;
using UnityEditor.AssetImporters;
using UnityEngine;
using Object = UnityEngine.Object;

[assembly: InternalsVisibleTo("Vatkit.Rig")]

namespace UnityEditor
{
    public enum ImportAssetOptions { Default = 0, ForceUpdate = 1 }
    public class AssetPostprocessor { }

    public class AssetImporter : Object
    {
        readonly Dictionary<SourceAssetIdentifier, Object> remaps = new Dictionary<SourceAssetIdentifier, Object>();
        public string assetPath { get; internal set; }
        public static AssetImporter GetAtPath(string path) => AssetDatabase.Importers[path];
        public void SaveAndReimport() => AssetDatabase.ImportAsset(assetPath, ImportAssetOptions.ForceUpdate);
        public void AddRemap(SourceAssetIdentifier identifier, Object externalObject) => remaps[identifier] = externalObject;
        public bool RemoveRemap(SourceAssetIdentifier identifier) => remaps.Remove(identifier);
        public Dictionary<SourceAssetIdentifier, Object> GetExternalObjectMap() => new Dictionary<SourceAssetIdentifier, Object>(remaps);

        public struct SourceAssetIdentifier
        {
            public Type type;
            public string name;
            public SourceAssetIdentifier(Type type, string name) => (this.type, this.name) = (type, name);
        }
    }

    public static class AssetDatabase
    {
        internal static readonly Dictionary<string, ScriptedImporter> Importers = new Dictionary<string, ScriptedImporter>();
        internal static readonly Dictionary<string, AssetImportContext> Imports = new Dictionary<string, AssetImportContext>();
        internal static readonly Dictionary<string, Object> Assets = new Dictionary<string, Object>();
        internal static readonly Dictionary<string, string> Custom = new Dictionary<string, string>();
        internal static readonly Dictionary<string, string> Guids = new Dictionary<string, string>();
        internal static readonly List<Object> Saved = new List<Object>();
        internal static Assembly Scripts;
        internal static bool Worker;
        internal static int ImportCount;
        static bool importing;

        static void NotImporting() { if (importing) throw new InvalidOperationException("not allowed during an import"); }
        public static bool IsAssetImportWorkerProcess() => Worker;
        public static void RegisterCustomDependency(string dependency, Hash128 hashOfValue) { NotImporting(); Custom[dependency] = hashOfValue.ToString(); }
        public static void CreateAsset(Object asset, string path) { NotImporting(); (Assets[path] = asset).AssetPath = Guids[Hash128.Compute(path).ToString()] = path; }
        public static void SaveAssetIfDirty(Object obj) { NotImporting(); Saved.Add(obj); }
        public static bool DeleteAsset(string path) { Directory.Delete(path, true); Refresh(); return true; }
        public static string GetAssetPath(Object assetObject) => assetObject.AssetPath;
        public static string GUIDToAssetPath(string guid) => Guids.GetValueOrDefault(guid, "");
        public static string[] FindAssets(string filter) => Guids.Keys.Where(guid => Imports.ContainsKey(Guids[guid])
            || (filter == "t:Material" && Assets.GetValueOrDefault(Guids[guid]) is Material)).ToArray();
        public static string[] GetDependencies(string pathName, bool recursive) => Assets.GetValueOrDefault(pathName) is Material material
            ? material.Textures.Values.Append<Object>(material.parent).Select(used => used?.AssetPath).ToArray() : new string[0];
        public static T LoadAssetAtPath<T>(string assetPath) where T : Object => LoadAllAssetsAtPath(assetPath).OfType<T>().FirstOrDefault();
        public static Object LoadMainAssetAtPath(string assetPath) => Imports[assetPath].Main;
        public static Object[] LoadAllAssetsAtPath(string assetPath) => Imports.TryGetValue(assetPath, out var import)
            ? import.Objects.Values.ToArray() : Assets.TryGetValue(assetPath, out var asset) ? new[] { asset } : new Object[0];
        public static string GenerateUniqueAssetPath(string path) => File.Exists(path) || Assets.ContainsKey(path)
            ? GenerateUniqueAssetPath(Path.ChangeExtension(path, null) + " 1" + Path.GetExtension(path)) : path;

        public static void Refresh()
        {
            NotImporting();
            foreach (string path in Imports.Keys.Where(path => !File.Exists(path)).ToList())
                Imports.Remove(path);
            foreach (string path in Directory.GetFiles("Assets", "*", SearchOption.AllDirectories))
                if (path.EndsWith(".mat") && !Assets.ContainsKey(path))
                    CreateAsset(ReadMaterial(path), path);
                else if (path.EndsWith(".vatkit") && !(Imports.TryGetValue(path, out var last) && last.IsCurrent))
                    ImportAsset(path, ImportAssetOptions.Default);
        }

        static Material ReadMaterial(string path)
        {
            var material = new Material(new Shader());
            foreach (Match line in Regex.Matches(File.ReadAllText(path), @"- (_\w+): (-?[0-9.]+)\n"))
                material.SetFloat(line.Groups[1].Value, float.Parse(line.Groups[2].Value));
            material.SetTexture("_posTexture", new Texture { AssetPath = path + ".exr" });
            return material;
        }

        public static void ImportAsset(string path, ImportAssetOptions options)
        {
            NotImporting();
            if (!Importers.ContainsKey(path))
            {
                var type = Scripts.GetTypes().Single(candidate =>
                    "." + candidate.GetCustomAttribute<ScriptedImporterAttribute>()?.Extension == Path.GetExtension(path));
                (Importers[path] = (ScriptedImporter)Activator.CreateInstance(type)).assetPath = path;
            }
            var context = new AssetImportContext { assetPath = path };
            context.DependsOnSourceAsset(path);
            importing = true;
            try { Importers[path].OnImportAsset(context); }
            finally { importing = false; }
            foreach (var (identifier, old) in Imports.GetValueOrDefault(path)?.Objects ?? new Dictionary<string, Object>())
            {
                old.Destroyed = true;
                foreach (var variant in Assets.Values.OfType<Material>().Where(material => ReferenceEquals(material.parent, old)))
                    variant.parent = (Material)context.Objects.GetValueOrDefault(identifier);
            }
            (Imports[path], Guids[Hash128.Compute(path).ToString()]) = (context, path);
            ImportCount++;
            foreach (var type in Scripts.GetTypes().Where(typeof(AssetPostprocessor).IsAssignableFrom))
                type.GetMethod("OnPostprocessAllAssets", BindingFlags.Static | BindingFlags.NonPublic)
                    .Invoke(null, new object[] { new[] { path }, new string[0], new string[0], new string[0] });
        }
    }
}

namespace UnityEditor.AssetImporters
{
    public sealed class ScriptedImporterAttribute : Attribute
    {
        internal readonly string Extension;
        public ScriptedImporterAttribute(int version, string ext, int importQueueOffset) => Extension = ext;
    }

    public abstract class ScriptedImporter : AssetImporter
    {
        public abstract void OnImportAsset(AssetImportContext ctx);
        public virtual bool SupportsRemappedAssetType(Type type) => false;
    }

    public sealed class AssetImportContext
    {
        internal readonly Dictionary<string, Object> Objects = new Dictionary<string, Object>();
        readonly List<Func<bool>> unchanged = new List<Func<bool>>();
        internal Object Main;
        internal bool IsCurrent => unchanged.All(check => check());
        public string assetPath { get; internal set; }
        public void AddObjectToAsset(string identifier, Object obj) { Objects.Add(identifier, obj); obj.AssetPath = assetPath; }
        public void SetMainObject(Object obj) => Main = Objects.Values.Single(added => added == obj);
        public void DependsOnSourceAsset(string path) => Follow(() => File.GetLastWriteTimeUtc(path));
        public void DependsOnArtifact(string path) => Follow(() => AssetDatabase.Assets.GetValueOrDefault(path));
        public void DependsOnCustomDependency(string dependency) => Follow(() => AssetDatabase.Custom.GetValueOrDefault(dependency));
        public void LogImportError(string msg, Object obj = null) => Debug.LogError(msg);
        public void LogImportWarning(string msg, Object obj = null) => Debug.LogWarning(msg);
        void Follow(Func<object> read) { object then = read(); unchanged.Add(() => Equals(then, read())); }
    }
}
