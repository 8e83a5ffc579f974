// Stand-in for what a generated graph shader declares before its custom functions.
#include "Packages/com.unity.render-pipelines.universal/ShaderLibrary/Core.hlsl"

struct UnityTexture2D
{
    Texture2D tex;
    SamplerState samplerstate;
    float4 texelSize;
    float4 scaleTranslate;
    float2 GetTransformedUV(float2 uv) { return uv * scaleTranslate.xy + scaleTranslate.zw; }
};
