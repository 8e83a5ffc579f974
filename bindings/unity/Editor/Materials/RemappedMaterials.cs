using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Vatkit.Editor
{
    /// <summary>
    /// Gives the user's materials the new bake, which an import may not write. Having no per-type callback, this
    /// postprocessor makes Unity reimport nothing.
    /// </summary>
    internal sealed class RemappedMaterials : AssetPostprocessor
    {
        static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
        {
            foreach (string path in imported.Where(Recipe.IsRecipe))
            {
                var report = VatImportReport.Of(path);
                if (report == null)
                    continue;
                foreach (var slot in report.slots.Where(slot => slot.remapped != null))
                    Update(path, slot, report.mode == "sprite");
            }
        }

        static void Update(string recipePath, VatImportReport.Slot slot, bool sprites)
        {
            var material = slot.remapped;
            string path = AssetDatabase.GetAssetPath(material);
            if (!VatMaterials.IsVat(material) || Recipe.IsRecipe(path))
            {
                Debug.LogWarning($"{recipePath}: {path} cannot take the bake, since it is read-only or its shader " +
                    $"lacks the VAT properties; give the slot {slot.name} a .mat file on a VAT shader", material);
                return;
            }
            var before = material.GetTexture(VatMaterials.PositionTexture);
            string owner = before == null ? "" : AssetDatabase.GetAssetPath(before);
            if (Recipe.IsRecipe(owner) && owner != recipePath)
                Debug.LogWarning($"{recipePath}: {path} held the bake of {owner}, and a material holds only one; " +
                    "if both use it, give one of them a copy", material);
            if (!VatMaterials.CopyBake(slot.generated, material, sprites))
                return;
            EditorUtility.SetDirty(material);
            // Saving is an error until the refresh has ended.
            EditorApplication.delayCall += () =>
            {
                if (material != null)
                    AssetDatabase.SaveAssetIfDirty(material);
            };
        }
    }
}
