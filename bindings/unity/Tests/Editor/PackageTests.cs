using System;
using System.IO;
using System.Linq;
using NUnit.Framework;
using UnityEditor;
using UnityEngine;
using Vatkit.Editor.Native;
using Object = UnityEngine.Object;

namespace Vatkit.Editor.Tests
{
    /// <summary>What only a real editor can confirm. The cache has another extension so that no importer claims it.</summary>
    public sealed class PackageTests
    {
        string folder;

        string RecipePath => folder + "/shape.vatkit";

        GameObject Prefab => AssetDatabase.LoadAssetAtPath<GameObject>(RecipePath);

        [SetUp]
        public void MakeFolder()
        {
            folder = "Assets/VatkitTest" + Guid.NewGuid().ToString("N");
            Directory.CreateDirectory(folder + "/caches~");
            File.Copy(ProjectPaths.OnDisk(ProjectPaths.Package + "/Tests/Editor/Tetrahedron.alembic"), folder + "/caches~/shape.abc");
        }

        [TearDown]
        public void DeleteFolder()
        {
            AssetDatabase.Refresh();
            AssetDatabase.DeleteAsset(folder);
        }

        void Import(string settings)
        {
            File.WriteAllText(RecipePath, $"{{\"source\": \"caches~/shape.abc\", {settings}}}");
            AssetDatabase.Refresh();
            AssetDatabase.ImportAsset(RecipePath, ImportAssetOptions.ForceUpdate);
        }

        [Test]
        public void ACacheImportsAsAPrefabInTheStatedMode()
        {
            foreach (string mode in new[] { "soft", "fluid", "sprite" })
            {
                Import($"\"mode\": \"{mode}\"");
                var material = Prefab.GetComponent<MeshRenderer>().sharedMaterials[0];
                Assert.IsTrue(VatShaders.IsHdrp || material.IsKeywordEnabled("_VATMODE_" + mode.ToUpperInvariant()), mode);
                Assert.IsTrue(material.GetTexture("_posTexture") != null, mode);
                Assert.IsTrue(material.shader.isSupported, "the shader compiles");
                Assert.AreEqual(4, Prefab.GetComponent<VatPlayer>().clips[0].frameCount);
            }
        }

        [Test]
        public void TheMeshKeepsItsEmbeddedDataAndStaysReadable()
        {
            Import("\"precision\": \"half\"");
            var mesh = Prefab.GetComponent<MeshFilter>().sharedMesh;
            Assert.IsTrue(mesh.isReadable, "readable");
            Assert.IsTrue(EmbeddedData.Describe(mesh).StartsWith("Textures: HDR"), "the HDR code");
        }

        [Test]
        public void ATextureKeepsNoCopyInMemory()
        {
            Import("\"precision\": \"half\"");
            var texture = Prefab.GetComponent<MeshRenderer>().sharedMaterials[0].GetTexture("_posTexture");
            Assert.IsTrue(!texture.isReadable, "not readable");
        }

        [Test]
        public void ARemappedMaterialFollowsARebake()
        {
            Import("\"frames\": \"1-4\"");
            var own = new Material(Prefab.GetComponent<MeshRenderer>().sharedMaterials[0]);
            own.SetFloat("_Metallic", 0.75f);
            AssetDatabase.CreateAsset(own, folder + "/own.mat");
            var importer = AssetImporter.GetAtPath(RecipePath);
            importer.AddRemap(VatImporter.Identifier("default"), own);
            importer.SaveAndReimport();
            Import("\"frames\": \"1-3\"");
            var used = Prefab.GetComponent<MeshRenderer>().sharedMaterials[0];
            Assert.AreEqual(folder + "/own.mat", AssetDatabase.GetAssetPath(used));
            Assert.AreEqual(3f, used.GetFloat("_frameCount"));
            Assert.AreEqual(0.75f, used.GetFloat("_Metallic"));
        }

        [Test]
        public void AScaledRigBakesInTheSpaceOfItsRoot()
        {
            var (rig, clip) = SampleRig.Make();
            try
            {
                string baked = SkinnedBaker.Bake(rig, new[] { clip }, folder).Single();
                var manifest = JsonValue.Parse(File.ReadAllText(Directory.GetFiles(baked, "*.json").Single()), baked);
                Assert.AreEqual(11d, manifest["frame_count"].Number);
                // The manifest is right-handed, so Unity's x is negated.
                Assert.AreEqual(-2d, manifest["bounds"]["min"].Items[0].Number, 0.01);
                Assert.AreEqual(4d, manifest["bounds"]["max"].Items[1].Number, 0.01);
                Assert.IsTrue(!AnimationMode.InAnimationMode(), "animation mode has ended");
            }
            finally
            {
                Object.DestroyImmediate(rig);
            }
        }

        [Test]
        public void TheLibraryMatchesThePackage()
        {
            string file = ProjectPaths.OnDisk(ProjectPaths.Package + "/package.json");
            Assert.AreEqual(JsonValue.Parse(File.ReadAllText(file), file)["version"].Text, Library.Version);
        }
    }
}
