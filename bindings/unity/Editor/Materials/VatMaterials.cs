using System;
using UnityEngine;

namespace Vatkit.Editor
{
    /// <summary>The part of a material that a bake owns. The rest is the artist's.</summary>
    internal static class VatMaterials
    {
        public const string PositionTexture = "_posTexture";
        const string ColorTexture = "_colTexture", ReadColor = "_B_LOAD_COL_TEX", CardScale = "_globalPscaleMul";

        public static readonly string[] Textures =
        {
            PositionTexture, "_posTexture2", "_rotTexture", ColorTexture, "_spareColTexture", "_lookupTable", "_data0",
        };

        public static readonly string[] ModeKeywords =
        {
            "_VATMODE_SOFT", "_VATMODE_RIGID", "_VATMODE_FLUID", "_VATMODE_SPRITE",
        };

        /// <summary>Each is a float too.</summary>
        public static readonly string[] Keywords =
        {
            ReadColor, "_B_LOAD_POS_TWO_TEX", "_B_UNLOAD_ROT_TEX", "_B_SMOOTH_TRAJECTORIES",
        };

        public static readonly string[] Floats =
        {
            "_VatMode", "_frameCount", "_houdiniFPS", "_clipFirstFrame", "_clipFrameCount", "_B_clipLoops",
            "_boundMinX", "_boundMinY", "_boundMinZ", "_boundMaxX", "_boundMaxY", "_boundMaxZ",
            "_B_pscaleAreInPosA", "_B_animateFirstFrame", "_B_hideOverlappingOrigin", "_B_uvFromRG",
            "_flipbookColumns", "_flipbookRows",
        };

        /// <summary>What a material that plays another clip than the first has of its own.</summary>
        static readonly string[] ClipFloats = { "_clipFirstFrame", "_clipFrameCount", "_B_clipLoops", "_houdiniFPS" };

        /// <summary>The artist's, unless the bake gives them this value.</summary>
        static readonly (string name, float value)[] Insisted =
        {
            ("_BakedColor", 0), ("_B_interpolate", 0), ("_B_CAN_SPIN", 1), ("_B_spinFromHeading", 1),
        };

        public static bool IsVat(Material material) =>
            material != null && material.HasProperty(PositionTexture) && material.HasProperty("_frameCount");

        /// <summary>The HDRP graph declares none of ours, and reads the floats.</summary>
        static bool Declares(Material material, string keyword) =>
            material.shader.keywordSpace.FindKeyword(keyword).isValid;

        public static void SetKeyword(Material material, string keyword, bool on)
        {
            if (!Declares(material, keyword))
                return;
            if (on)
                material.EnableKeyword(keyword);
            else
                material.DisableKeyword(keyword);
        }

        /// <summary>Returns whether anything differed. Equal values are left, so a variant gains no overrides.</summary>
        public static bool CopyBake(Material from, Material to, bool sprites, bool keepsItsClip = false)
        {
            bool changed = false;

            void Float(string name, float value)
            {
                if (!to.HasProperty(name) || to.GetFloat(name) == value)
                    return;
                to.SetFloat(name, value);
                changed = true;
            }

            void Keyword(string name, bool on)
            {
                if (!Declares(to, name) || to.IsKeywordEnabled(name) == on)
                    return;
                SetKeyword(to, name, on);
                changed = true;
            }

            bool Has(string name, float value) => from.HasProperty(name) && from.GetFloat(name) == value;

            Texture TextureOf(string name) => from.HasProperty(name) ? from.GetTexture(name) : null;

            foreach (string name in Array.FindAll(Textures, to.HasProperty))
            {
                Texture held = to.GetTexture(name), wanted = TextureOf(name);
                // A texture that the new bake lacks compares equal to null, but is still a broken reference.
                if (wanted == null ? held is null : held == wanted)
                    continue;
                to.SetTexture(name, wanted);
                changed = true;
            }
            bool hasOwnClip = keepsItsClip && to.HasProperty(ClipFloats[0]) && to.GetFloat(ClipFloats[0]) != 0;
            foreach (string name in Array.FindAll(Floats, from.HasProperty))
                if (!hasOwnClip || Array.IndexOf(ClipFloats, name) < 0)
                    Float(name, from.GetFloat(name));
            foreach (var (name, value) in Insisted)
                if (Has(name, value) && (sprites || name == "_BakedColor"))
                    Float(name, value);
            if (sprites && Has("_B_CAN_SPIN", 1))
                Keyword("_B_CAN_SPIN", true);
            if (sprites && from.HasProperty(CardScale))
                Float(CardScale, from.GetFloat(CardScale));
            for (int mode = 0; mode < ModeKeywords.Length; mode++)
                Keyword(ModeKeywords[mode], Has("_VatMode", mode));
            foreach (string name in Keywords)
            {
                // SideFX's graphs, and those made from them, draw black unless they read the colour texture.
                bool on = name == ReadColor
                    ? TextureOf(ColorTexture) != null || !VatShaders.IsOurs(to.shader)
                    : Has(name, 1);
                Float(name, on ? 1 : 0);
                Keyword(name, on);
            }
            return changed;
        }
    }
}
