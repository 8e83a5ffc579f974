using System;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using UnityEngine.Rendering;

namespace Vatkit.Editor
{
    /// <summary>Chooses the shader for the render pipeline. HDRP is reached by name, since it may not be installed.</summary>
    internal static class VatShaders
    {
        public const string Standard = ProjectPaths.Package + "/Shaders/Vat.shader";
        public const string Hdrp = ProjectPaths.Package + "/Shaders/HDRP/VatLit.shadergraph";
        const string HdMaterial =
            "UnityEngine.Rendering.HighDefinition.HDMaterial, Unity.RenderPipelines.HighDefinition.Runtime";

        public static bool IsHdrp => GraphicsSettings.currentRenderPipeline != null &&
            GraphicsSettings.currentRenderPipeline.GetType().Name == "HDRenderPipelineAsset";

        public static bool IsOurs(Shader shader) => AssetDatabase.GetAssetPath(shader) is Standard or Hdrp;

        /// <summary>With a mode, SideFX's graph for it. Shader.Find can miss on a project's first import.</summary>
        public static Shader Load(AssetImportContext ctx, string stockMode)
        {
            string path = stockMode != null ? AssetDatabase.GUIDToAssetPath(StockGuid(stockMode)) : IsHdrp ? Hdrp : Standard;
            if (string.IsNullOrEmpty(path))
                throw new VatkitException($"{ctx.assetPath}: the project lacks SideFX's {stockMode} shader",
                    "install com.sidefx.vat and reimport, or set \"shader\" to \"vatkit\"");
            ctx.DependsOnArtifact(path);
            var shader = AssetDatabase.LoadAssetAtPath<Shader>(path);
            return shader != null ? shader : throw new VatkitException(
                $"{ctx.assetPath}: the shader {path} is missing", "run `vatkit setup` on this project's folder");
        }

        /// <summary>Lets HDRP set its own keywords and passes.</summary>
        public static void Validate(Material material)
        {
            if (!IsHdrp)
                return;
            // HDRP turns the pass off without this tag, and a VAT that stands still then ghosts under TAA.
            material.SetOverrideTag("MotionVector", "User");
            material.SetShaderPassEnabled("MotionVectors", true);
            var validate = Type.GetType(HdMaterial)?.GetMethod("ValidateMaterial", new[] { typeof(Material) });
            if (validate == null || !(validate.Invoke(null, new object[] { material }) is true))
                Debug.LogWarning($"vatkit: HDRP did not validate a material on {material.shader.name}; " +
                    "if it draws wrongly, give the slot a material on an HDRP shader");
        }

        static string StockGuid(string mode) => mode switch
        {
            "soft" => "987a09a96b5f17d46a88a7c429d130d2",
            "rigid" => "085ef3ec3a5a70d4790c0957d30c9f63",
            "fluid" => "19b419010e1004644affea18d0fc8dff",
            _ => "8bf13a6837d559049924774e12033384",
        };
    }
}
