// Stand-ins for HDRP, in an assembly that the package does not reference.
namespace UnityEngine.Rendering.HighDefinition
{
    public class HDRenderPipelineAsset : RenderPipelineAsset { }

    public static class HDMaterial
    {
        public static bool ValidateMaterial(Material material)
        {
            material.EnableKeyword("VALIDATED");
            if (!material.Tags.TryGetValue("MotionVector", out string tag) || tag != "User")
                material.SetShaderPassEnabled("MotionVectors", false);
            return true;
        }
    }
}
