// Stand-in for URP's Lighting.hlsl and what it includes.
#if defined(_MAIN_LIGHT_SHADOWS) || defined(_MAIN_LIGHT_SHADOWS_CASCADE) || defined(_MAIN_LIGHT_SHADOWS_SCREEN)
    #define MAIN_LIGHT_CALCULATE_SHADOWS
    #if !defined(_MAIN_LIGHT_SHADOWS_CASCADE)
        #define REQUIRES_VERTEX_SHADOW_COORD_INTERPOLATOR
    #endif
#endif
float4 _ShadowBias;

struct SurfaceData
{
    half3 albedo, specular; half metallic, smoothness; half3 normalTS, emission;
    half occlusion, alpha, clearCoatMask, clearCoatSmoothness;
};

half4 UniversalFragmentPBR(InputData data, SurfaceData surface) { return half4(surface.albedo, surface.alpha); }
half3 VertexLighting(float3 p, half3 n) { return n; }
half3 SampleSH(half3 n) { return n; }
float4 TransformWorldToShadowCoord(float3 p) { return float4(p, 1.0); }
float4 GetShadowCoord(VertexPositionInputs positions) { return positions.positionCS; }
float3 ApplyShadowBias(float3 p, float3 n, float3 light) { return p + light * _ShadowBias.x + n * _ShadowBias.y; }
