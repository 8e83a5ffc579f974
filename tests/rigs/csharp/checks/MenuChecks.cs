using System.IO;
using System.Linq;
using NUnit.Framework;
using UnityEditor;
using UnityEditor.Build;
using UnityEngine;
using Vatkit.Editor;
using static NUnit.Framework.Assert;
using static Rig;

public class MenuChecks
{
    [Test]
    public void MakeRecipe()
    {
        File.Copy(Small, "Assets/a.abc");
        Choose("Make Recipe from Cache", new Object { AssetPath = "Assets/a.abc" });
        AreEqual(("a.abc", 4), (Recipe.Read(RecipePath)["source"].Text, Report.frameCount));
        File.Copy(Small, Outside + "/wave_01.abc");
        File.Copy(Small, Outside + "/wave_02.abc");
        AreEqual(Outside + "/wave_##.abc", RecipeFiles.PatternOf(Outside + "/wave_02.abc"));
        (GUILayout.Input["Choose a cache"], GUILayout.Input["Sequence"]) = (Outside + "/wave_02.abc", false);
        Choose("Make Recipe from Cache");
        AreEqual("../../caches/wave_02.abc", Recipe.Read("Assets/wave_02.vatkit")["source"].Text);
    }

    [Test]
    public void BakeSkinnedMesh()
    {
        var (rig, clip) = Vatkit.Editor.Tests.SampleRig.Make();
        var body = rig.GetComponentInChildren<SkinnedMeshRenderer>().gameObject;
        Choose("Bake Skinned Mesh", body);
        Logged("error", "no clip");
        var namesake = (AnimationClip)clip.Shallow();
        (namesake.frameRate, namesake.isLooping) = (5, true);
        rig.GetComponent<Animator>().runtimeAnimatorController = new RuntimeAnimatorController { animationClips = new[] { clip, namesake, clip } };
        EditorUtility.Cancel = true;
        Choose("Bake Skinned Mesh", body);
        IsTrue(!Directory.Exists("Assets/rig_vat") && !AnimationMode.InAnimationMode(), "cancelling leaves nothing");
        EditorUtility.Cancel = false;
        Choose("Bake Skinned Mesh", body);
        AreEqual(2, Directory.GetFiles("Assets/rig_vat", "*.prefab", SearchOption.AllDirectories).Length);
        var second = AssetDatabase.LoadAssetAtPath<Material>("Assets/rig_vat/rise_2/unity/rise_2_mat.mat");
        AreEqual((5f, 1f), (second.GetFloat("_houdiniFPS"), second.GetFloat("_B_clipLoops")));
        IsTrue(Object.Scene.All(copy => copy == null), "the posed copies are destroyed");
    }

    [Test]
    public void AdoptHoudiniExport()
    {
        string export = Data + "/houdini-vat3/bonjour-soft-unity";
        foreach (string file in Directory.GetFiles(export, "*", SearchOption.AllDirectories).Where(file => !file.EndsWith(".meta")))
        {
            string copy = "Assets/export/" + Path.GetRelativePath(export, file);
            Directory.CreateDirectory(Path.GetDirectoryName(copy));
            File.WriteAllBytes(copy, File.ReadAllBytes(file));
        }
        Choose("Adopt Houdini Export", new Object { AssetPath = "Assets/export" });
        Logged("adopted", "soft", ".mat");
        IsTrue(Directory.GetFiles("Assets/export", "*.fbx.meta", SearchOption.AllDirectories).Any(), "the mesh has import settings");
    }

    [Test]
    public void ShowEmbeddedBoundsData()
    {
        Choose("Show Embedded Bounds Data", Import("'precision': '8bit', 'tolerance': '5%'"));
        Logged("Textures: 8-bit", "Rows per frame: 1\n");
        Choose("Show Embedded Bounds Data", new Mesh { name = "cube", bounds = new Bounds(default, new Vector3(2, 2, 2)) });
        Logged("error", "cube");
    }

    [Test]
    public void FreezeKeepsTheLookAndSetsTheRecipeAside()
    {
        Import();
        var own = new Material(new Shader());
        own.SetFloat("_Metallic", 0.5f);
        AssetDatabase.CreateAsset(own, "Assets/own.mat");
        AssetImporter.GetAtPath(RecipePath).AddRemap(VatImporter.Identifier("default"), own);
        GUILayout.Input["Freeze"] = false;
        Choose("Freeze Recipe to Files", Import());
        IsTrue(!Directory.Exists("Assets/a_vat"), "declining writes nothing");
        Choose("Freeze Recipe to Files", Prefab);
        IsTrue(File.Exists("Assets/a_vat/unity/small.prefab") && File.Exists(RecipePath + "~") && !File.Exists(RecipePath), "one route");
        var frozen = AssetDatabase.LoadAssetAtPath<Material>("Assets/a_vat/unity/small_mat.mat");
        AreEqual((own.shader, 0.5f, 4f), (frozen.shader, frozen.GetFloat("_Metallic"), frozen.GetFloat("_frameCount")));
        IsTrue(frozen.GetTexture("_posTexture").AssetPath.StartsWith("Assets/a_vat/"), "it uses the frozen textures");
    }

    [Test]
    public void TheBuildCheck()
    {
        void Refused(string cause) => IsTrue(Thrown<BuildFailedException>(() => new BuildCheck().OnPreprocessBuild(null)).Contains(cause), cause);
        Import().GetComponent<MeshFilter>().sharedMesh.isReadable = false;
        Choose("Check Build Settings");
        Logged("nothing");
        var mesh = Import("'mode': 'fluid'").GetComponent<MeshFilter>().sharedMesh;
        AreEqual(0, BuildCheck.Problems().Count);
        mesh.isReadable = false;
        Refused("Vertex Compression");
        AssetDatabase.LoadAssetAtPath<PlayerSettings>("ProjectSettings/ProjectSettings.asset").Compression = 0;
        PlayerSettings.stripUnusedMeshComponents = true;
        AreEqual(0, BuildCheck.Problems().Count);
        Logged("warning", "Optimize Mesh Data");
        Object.Instantiate(Prefab).StaticFlags = 4;
        Refused("an open scene: a is Batching Static");
        Import("", "gone.abc");
        Logged("error", "gone.abc");
        Refused("a.vatkit was not imported");
    }
}
