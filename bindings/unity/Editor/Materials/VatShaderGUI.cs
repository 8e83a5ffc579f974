using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Rendering;

namespace Vatkit.Editor
{
    /// <summary>Folds away what the bake sets, and derives the render state from the surface type.</summary>
    public sealed class VatShaderGUI : ShaderGUI
    {
        const int CutOut = 1, Transparent = 2, Additive = 3;

        bool showBake;

        public override void OnGUI(MaterialEditor materialEditor, MaterialProperty[] properties)
        {
            var material = (Material)materialEditor.target;
            bool Shown(MaterialProperty property) => (material.shader.GetPropertyFlags(
                material.shader.FindPropertyIndex(property.name)) & ShaderPropertyFlags.HideInInspector) == 0;
            var groups = properties.Where(Shown).ToLookup(property => IsBaked(property.name));
            foreach (var property in groups[false])
                materialEditor.ShaderProperty(property, property.displayName);
            showBake = EditorGUILayout.Foldout(showBake, "Set by the bake", true);
            if (showBake)
                foreach (var property in groups[true])
                    materialEditor.ShaderProperty(property, property.displayName);
            materialEditor.EnableInstancingField();
        }

        // Unity calls this after every edit, and when it loads the material.
        public override void ValidateMaterial(Material material)
        {
            int surface = (int)material.GetFloat("_Surface");
            bool blended = surface == Transparent || surface == Additive;
            var behind = surface == Additive ? BlendMode.One : blended ? BlendMode.OneMinusSrcAlpha : BlendMode.Zero;
            material.SetFloat("_SrcBlend", (float)(blended ? BlendMode.SrcAlpha : BlendMode.One));
            material.SetFloat("_DstBlend", (float)behind);
            material.SetFloat("_ZWrite", blended ? 0 : 1);
            material.renderQueue = blended ? (int)RenderQueue.Transparent
                : surface == CutOut ? (int)RenderQueue.AlphaTest : -1;
            material.SetOverrideTag("RenderType", blended ? "Transparent" : surface == CutOut ? "TransparentCutout" : "");
            material.SetShaderPassEnabled("ShadowCaster", !blended);
            // Without it URP darkens the surface by the ambient occlusion of what is behind it.
            VatMaterials.SetKeyword(material, "_SURFACE_TYPE_TRANSPARENT", blended);
            VatMaterials.SetKeyword(material, "_ALPHATEST_ON", surface == CutOut);
            VatMaterials.SetKeyword(material, "_NORMALMAP", material.GetTexture("_BumpMap") != null);
            for (int mode = 0; mode < VatMaterials.ModeKeywords.Length; mode++)
                VatMaterials.SetKeyword(material, VatMaterials.ModeKeywords[mode], material.GetFloat("_VatMode") == mode);
            foreach (string keyword in VatMaterials.Keywords.Append("_B_CAN_SPIN"))
                VatMaterials.SetKeyword(material, keyword, material.GetFloat(keyword) != 0);
        }

        static bool IsBaked(string name) =>
            VatMaterials.Textures.Concat(VatMaterials.Floats).Concat(VatMaterials.Keywords).Contains(name);
    }
}
