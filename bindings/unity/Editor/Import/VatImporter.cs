using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.AssetImporters;
using UnityEngine;
using Vatkit.Editor.Native;

namespace Vatkit.Editor
{
    /// <summary>Bakes a recipe into a prefab. Scenes refer to the identifiers here, so they never change.</summary>
    [ScriptedImporter(2, Recipe.Extension, AfterMaterials)]
    public sealed class VatImporter : ScriptedImporter
    {
        const int AfterMaterials = 3000;

        public override bool SupportsRemappedAssetType(Type type) => type == typeof(Material);

        public override void OnImportAsset(AssetImportContext ctx)
        {
            string file = ProjectPaths.OnDisk(ctx.assetPath);
            var root = new GameObject(Path.GetFileNameWithoutExtension(file));
            var report = ScriptableObject.CreateInstance<VatImportReport>();
            report.name = "report";
            report.hideFlags = HideFlags.HideInHierarchy;
            // Declared first, so that mending the cause of a failure imports again.
            ImportDependencies.Declare(ctx);
            try
            {
                using var bar = new ProgressBar("Baking " + ctx.assetPath);
                using var bake = BakeJob.Run(file, null, BakeJob.ForUnity, null, bar.Cancelled);
                Build(ctx, bake, root, report);
                ImportDependencies.RecordImport(ctx.assetPath, bake);
            }
            catch (OperationCanceledException)
            {
                report.failure = $"{ctx.assetPath}: the bake was cancelled; choose Reimport to run it again";
                ctx.LogImportWarning(report.failure);
            }
            catch (Exception error) when (VatkitException.IsExpected(error))
            {
                report.failure = error.Message;
                ctx.LogImportError(report.failure);
            }
            // An empty prefab after a failure keeps the instances in scenes.
            ctx.AddObjectToAsset("prefab", root);
            ctx.AddObjectToAsset("report", report);
            ctx.SetMainObject(root);
        }

        void Build(AssetImportContext ctx, Bake bake, GameObject root, VatImportReport report)
        {
            bool stock = bake.Report["shader"].Text == "sidefx";
            var shader = VatShaders.Load(ctx, stock ? bake.Report["mode"].Text : null);
            var warnings = bake.Report["warnings"].Items.Select(warning => warning.Text).ToList();
            var names = Each(bake.Info.slot_count, bake.SlotName);
            var own = OwnMaterials(ctx, bake, names, warnings);

            var lods = Each(bake.Info.lod_count, lod => BakeObjects.Mesh(bake, lod));
            for (int lod = 0; lod < lods.Length; lod++)
            {
                string ending = lod == 0 ? "" : "_lod" + lod;
                lods[lod].mesh.name = root.name + "_mesh" + ending;
                ctx.AddObjectToAsset("mesh" + ending, lods[lod].mesh);
            }
            var textures = Each(bake.Info.texture_count, index => BakeObjects.Texture(bake, index));
            foreach (var (property, texture) in textures)
            {
                texture.name = root.name + property;
                ctx.AddObjectToAsset("texture" + property, texture);
            }
            // Made for remapped slots too: their materials are updated from it, or are its variants.
            report.slots = Array.ConvertAll(names, slot =>
            {
                var material = BakeObjects.Material(bake, shader, textures);
                material.name = $"{root.name}_{slot}";
                ctx.AddObjectToAsset("material_" + slot, material);
                return new VatImportReport.Slot { name = slot, generated = material, remapped = own[slot] };
            });

            var materials = Array.ConvertAll(report.slots, slot => slot.remapped != null ? slot.remapped : slot.generated);
            Renderers.Add(root, lods, materials, bake.Offset);
            // SideFX's shaders have none of the properties that a player sets.
            if (!stock)
                root.AddComponent<VatPlayer>().clips = Each(bake.Info.clip_count, bake.Clip);

            report.mode = bake.Report["mode"].Text;
            report.modeReason = bake.Report["mode_reason"].Text;
            report.precision = bake.Report["precision"].Text;
            report.frameCount = (int)bake.Info.frame_count;
            report.vertexCount = lods[0].mesh.vertexCount;
            report.textureBytes = textures.Sum(entry => BakeObjects.Bytes(entry.texture));
            var errors = bake.Report["error"].Members.Where(each => each.key is "max_position" or "max_between_frames");
            report.errorMetres = (float)errors.Max(each => each.value.Number);
            report.toleranceMetres = (float)bake.Report["tolerance"].Number;
            report.warnings = warnings.ToArray();
            foreach (string warning in warnings)
                ctx.LogImportWarning($"{ctx.assetPath}: {warning}");
        }

        /// <summary>For each slot the inspector's remap, else the recipe's material, else null.</summary>
        Dictionary<string, Material> OwnMaterials(AssetImportContext ctx, Bake bake, string[] slots, List<string> warnings)
        {
            var own = slots.ToDictionary(slot => slot, _ => (Material)null);
            foreach (var (slot, file) in slots.Zip(Each((uint)slots.Length, bake.SlotMaterial), ValueTuple.Create))
            {
                if (file.Length == 0)
                    continue;
                string path = ProjectPaths.AssetPathOf(file);
                own[slot] = path == null ? null : AssetDatabase.LoadAssetAtPath<Material>(path);
                if (own[slot] != null)
                    continue;
                // Only while it is missing; otherwise every edit of the material would bake again.
                if (path != null)
                    ctx.DependsOnArtifact(path);
                warnings.Add($"{path ?? file} is not a material of this project, so the slot {slot} has a " +
                    "generated one; correct \"materials\" in the recipe");
            }
            var remaps = GetExternalObjectMap();
            foreach (string slot in slots)
                if (remaps.TryGetValue(Identifier(slot), out var target) && target is Material material && material != null)
                    own[slot] = material;
            return own;
        }

        // Unity refuses an empty name.
        internal static SourceAssetIdentifier Identifier(string slot) =>
            new SourceAssetIdentifier(typeof(Material), slot.Length == 0 ? "(unnamed)" : slot);

        static T[] Each<T>(uint count, Func<uint, T> read) =>
            Enumerable.Range(0, (int)count).Select(index => read((uint)index)).ToArray();
    }
}
