// Stand-ins that keep the buffers they are given, and refuse those of the wrong size or order.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using UnityEngine.Rendering;

namespace UnityEngine.Rendering
{
    public enum VertexAttribute { Position, Normal, Tangent, Color, TexCoord0 }
    public enum VertexAttributeFormat { Float32, Float16, UNorm8 }
    public enum IndexFormat { UInt16, UInt32 }
    public enum MeshUpdateFlags { Default = 0, DontValidateIndices = 1, DontRecalculateBounds = 8 }
    public enum BlendMode { Zero = 0, One = 1, SrcAlpha = 5, OneMinusSrcAlpha = 10 }
    public enum RenderQueue { AlphaTest = 2450, Transparent = 3000 }
    [Flags] public enum ShaderPropertyFlags { None = 0, HideInInspector = 1 }
    public struct LocalKeyword { public bool isValid { get; internal set; } }
    public struct LocalKeywordSpace
    {
        internal Predicate<string> Declares;
        public LocalKeyword FindKeyword(string name) => new LocalKeyword { isValid = Declares(name) };
    }

    public abstract class RenderPipelineAsset : ScriptableObject { }
    public static class GraphicsSettings { public static RenderPipelineAsset currentRenderPipeline { get; internal set; } }

    public struct VertexAttributeDescriptor
    {
        internal VertexAttribute Attribute;
        internal int Bytes;
        public VertexAttributeDescriptor(VertexAttribute attribute = VertexAttribute.Position,
            VertexAttributeFormat format = VertexAttributeFormat.Float32, int dimension = 3, int stream = 0) =>
            (Attribute, Bytes) = (attribute, dimension * (4 >> (int)format));
    }

    public struct SubMeshDescriptor
    {
        public SubMeshDescriptor(int indexStart, int indexCount, MeshTopology topology = MeshTopology.Triangles) : this() =>
            (this.indexStart, this.indexCount) = (indexStart, indexCount);
        public int indexStart { get; set; }
        public int indexCount { get; set; }
        public int firstVertex { get; set; }
        public int vertexCount { get; set; }
        public Bounds bounds { get; set; }
    }
}

namespace UnityEngine.Experimental.Rendering
{
    public enum RayTracingMode { Off, Static, DynamicTransform, DynamicGeometry }
}

namespace UnityEngine
{
    public enum MeshTopology { Triangles = 0, Quads = 2 }
    public enum TextureFormat { RGBA32 = 4, RGBAHalf = 17, RGBAFloat = 20, RGBA64 = 74 }
    public enum FilterMode { Point, Bilinear }
    public enum TextureWrapMode { Repeat, Clamp }
    public struct BoneWeight { public float weight0 { get; set; } }

    static class Buffers
    {
        public static byte[] Exactly<T>(int size, T[] data, int start, int count) where T : struct
        {
            byte[] bytes = MemoryMarshal.AsBytes(data.AsSpan(start, count)).ToArray();
            return bytes.Length == size ? bytes : throw new ArgumentException($"{bytes.Length} bytes for a buffer of {size}");
        }
    }

    public sealed class Mesh : Object
    {
        internal VertexAttributeDescriptor[] Layout = { };
        internal byte[] VertexBytes, IndexBytes;
        internal int IndexSize;
        internal readonly SortedDictionary<int, SubMeshDescriptor> Submeshes = new SortedDictionary<int, SubMeshDescriptor>();
        int indexCount;
        public int vertexCount { get; private set; }
        public int subMeshCount { get; set; } = 1;
        public bool isReadable { get; internal set; } = true;
        public Bounds bounds { get; set; }
        public Vector3[] vertices { get; set; } = { };
        public Vector3[] normals { get; set; } = { };
        public Vector2[] uv { get; set; } = { };
        public Color[] colors { get; set; } = { };
        public int[] triangles { get; set; }
        public BoneWeight[] boneWeights { get; set; }
        public Matrix4x4[] bindposes { get; set; }
        public int[] GetTriangles(int submesh) => triangles;
        public MeshTopology GetTopology(int submesh) => MeshTopology.Triangles;
        public bool HasVertexAttribute(VertexAttribute attr) => Layout.Any(entry => entry.Attribute == attr);
        public void SetVertexBufferParams(int vertexCount, params VertexAttributeDescriptor[] attributes) =>
            (this.vertexCount, Layout) = (vertexCount, attributes.OrderBy(entry => entry.Attribute).ToArray());
        public void SetVertexBufferData<T>(T[] data, int dataStart, int meshBufferStart, int count, int stream = 0,
            MeshUpdateFlags flags = MeshUpdateFlags.Default) where T : struct =>
            VertexBytes = Buffers.Exactly(vertexCount * Layout.Sum(entry => entry.Bytes), data, dataStart, count);
        public void SetIndexBufferParams(int indexCount, IndexFormat format) => (this.indexCount, IndexSize) = (indexCount, 2 << (int)format);
        public void SetIndexBufferData<T>(T[] data, int dataStart, int meshBufferStart, int count,
            MeshUpdateFlags flags = MeshUpdateFlags.Default) where T : struct =>
            IndexBytes = Buffers.Exactly(indexCount * IndexSize, data, dataStart, count);
        public void SetSubMesh(int index, SubMeshDescriptor desc, MeshUpdateFlags flags = MeshUpdateFlags.Default) =>
            Submeshes[index < subMeshCount ? index : throw new IndexOutOfRangeException()] = desc;
    }

    public class Texture : Object
    {
        public int width { get; internal set; }
        public int height { get; internal set; }
        public FilterMode filterMode { get; set; } = FilterMode.Bilinear;
        public TextureWrapMode wrapMode { get; set; }
        public bool isReadable { get; internal set; } = true;
        public int anisoLevel { get; set; } = 1;
    }

    public sealed class Texture2D : Texture
    {
        internal byte[] Applied;
        internal readonly bool PlainData;
        byte[] pending;
        public Texture2D(int width, int height, TextureFormat textureFormat, bool mipChain, bool linear) =>
            (this.width, this.height, format, PlainData) = (width, height, textureFormat, linear && !mipChain);
        public TextureFormat format { get; }
        public void SetPixelData<T>(T[] data, int mipLevel, int sourceDataStartIndex = 0) where T : struct => pending = Buffers.Exactly(
            width * height * (format == TextureFormat.RGBA32 ? 4 : format == TextureFormat.RGBAFloat ? 16 : 8), data, 0, data.Length);
        // An import saves the copy in memory, which makeNoLongerReadable frees.
        public void Apply(bool updateMipmaps, bool makeNoLongerReadable) =>
            (Applied, isReadable) = (makeNoLongerReadable ? null : pending, !makeNoLongerReadable);
    }

    public sealed class Shader : Object
    {
        internal bool PlaysVat = true;
        internal Predicate<string> Declares = keyword => true;
        public LocalKeywordSpace keywordSpace => new LocalKeywordSpace { Declares = Declares };
        public bool isSupported => true;
        public static int PropertyToID(string name) => name.GetHashCode();
        public int FindPropertyIndex(string propertyName) => 0;
        public ShaderPropertyFlags GetPropertyFlags(int propertyIndex) => ShaderPropertyFlags.None;
    }

    public class Material : Object
    {
        internal Dictionary<string, float> Floats = new Dictionary<string, float>();
        internal Dictionary<string, Texture> Textures = new Dictionary<string, Texture>();
        internal Dictionary<string, bool> Keywords = new Dictionary<string, bool>();
        internal Dictionary<string, string> Tags = new Dictionary<string, string>();
        internal HashSet<string> DisabledPasses = new HashSet<string>();
        public Material(Shader shader) => this.shader = shader;
        public Material(Material source) : this(source.shader) => CopyPropertiesFromMaterial(source);
        public Shader shader { get; set; }
        public Material parent { get; set; }
        public bool enableInstancing { get; set; }
        public int renderQueue { get; set; }
        public bool HasProperty(string name) => shader.PlaysVat;
        public float GetFloat(string name) => Floats.TryGetValue(name, out float value) ? value : parent?.GetFloat(name) ?? 0;
        public Texture GetTexture(string name) => Textures.TryGetValue(name, out var value) ? value : parent?.GetTexture(name);
        public bool IsKeywordEnabled(string keyword) => shader.Declares(keyword) &&
            (Keywords.TryGetValue(keyword, out bool on) ? on : parent?.IsKeywordEnabled(keyword) ?? false);
        public void SetFloat(string name, float value) => Floats[name] = value;
        public void SetTexture(string name, Texture value) => Textures[name] = value;
        public void EnableKeyword(string keyword) => Keywords[keyword] = true;
        public void DisableKeyword(string keyword) => Keywords[keyword] = false;
        public void SetOverrideTag(string tag, string val) => Tags[tag] = val;
        public void SetShaderPassEnabled(string passName, bool enabled) => _ = enabled ? DisabledPasses.Remove(passName) : DisabledPasses.Add(passName);
        public void RevertAllPropertyOverrides() { Floats.Clear(); Textures.Clear(); Keywords.Clear(); }

        public void CopyPropertiesFromMaterial(Material mat)
        {
            RevertAllPropertyOverrides();
            if (mat.parent != null)
                CopyPropertiesFromMaterial(mat.parent);
            foreach (var (key, value) in mat.Floats) Floats[key] = value;
            foreach (var (key, value) in mat.Textures) Textures[key] = value;
            foreach (var (key, value) in mat.Keywords) Keywords[key] = value;
            (Tags, DisabledPasses) = (new Dictionary<string, string>(mat.Tags), new HashSet<string>(mat.DisabledPasses));
        }
    }

    public sealed class MaterialPropertyBlock
    {
        internal Dictionary<int, Vector4> Values = new Dictionary<int, Vector4>();
        public void SetFloat(int nameID, float value) => Values[nameID] = new Vector4(value, 0, 0, 0);
        public void SetVector(int nameID, Vector4 value) => Values[nameID] = value;
    }

    public class Renderer : Component
    {
        internal Dictionary<int, Vector4> Block = new Dictionary<int, Vector4>();
        public bool enabled { get; set; } = true;
        public Experimental.Rendering.RayTracingMode rayTracingMode { get; set; } = Experimental.Rendering.RayTracingMode.DynamicTransform;
        public Material[] sharedMaterials { get; set; } = { };
        public void GetPropertyBlock(MaterialPropertyBlock properties) => properties.Values = new Dictionary<int, Vector4>(Block);
        public void SetPropertyBlock(MaterialPropertyBlock properties) => Block = new Dictionary<int, Vector4>(properties.Values);
    }

    public sealed class MeshRenderer : Renderer { }
    public struct LOD
    {
        public float screenRelativeTransitionHeight;
        public Renderer[] renderers;
        public LOD(float screenRelativeTransitionHeight, Renderer[] renderers) =>
            (this.screenRelativeTransitionHeight, this.renderers) = (screenRelativeTransitionHeight, renderers);
    }

    public class LODGroup : Component
    {
        LOD[] lods = { };
        public void SetLODs(LOD[] lods) => this.lods = lods;
        public LOD[] GetLODs() => lods;
        public void RecalculateBounds() { }
    }

    public sealed class MeshFilter : Component { public Mesh sharedMesh { get; set; } }
}
