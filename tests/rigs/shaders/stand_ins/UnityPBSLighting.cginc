// Stand-in for the Built-in pipeline's UnityPBSLighting.cginc and what it includes.
float4 _LightColor0;

struct UnityLight { half3 color, dir; half ndotl; };
struct UnityIndirect { half3 diffuse, specular; };
struct UnityGI { UnityLight light; UnityIndirect indirect; };
struct UnityGIInput
{
    UnityLight light; float3 worldPos; half3 worldViewDir; half atten; half3 ambient; float4 lightmapUV;
#if defined(UNITY_SPECCUBE_BLENDING) || defined(UNITY_SPECCUBE_BOX_PROJECTION)
    float4 boxMin[2];
#endif
#if defined(UNITY_SPECCUBE_BOX_PROJECTION)
    float4 boxMax[2];
    float4 probePosition[2];
#endif
    float4 probeHDR[2];
};
struct SurfaceOutputStandard { half3 Albedo; float3 Normal; half3 Emission; half Metallic, Smoothness, Occlusion, Alpha; };

half3 UnpackScaleNormal(half4 texel, half scale) { return texel.xyz; }
half4 LightingStandard(SurfaceOutputStandard surface, float3 toEye, UnityGI gi) { return half4(surface.Albedo, 1.0); }
void LightingStandard_GI(SurfaceOutputStandard surface, UnityGIInput data, inout UnityGI gi) { gi.light = data.light; }
