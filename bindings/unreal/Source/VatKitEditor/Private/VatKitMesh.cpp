#include "VatKitBuilders.h"

#include "Engine/StaticMesh.h"
#include "Materials/MaterialInterface.h"
#include "MeshDescription.h"
#include "Misc/EngineVersionComparison.h"
#include "StaticMeshAttributes.h"
#include "VatKitClips.h"

namespace VatKit
{
/** Converts as Unreal's FBX importer does: v is flipped, the bitangent with it, and each triangle is reversed. */
static TArray<FVertexInstanceID> AddVertices(FMeshDescription& Description, FStaticMeshAttributes& Attributes, const FBakedLod& Lod)
{
	const int32 UVCount = static_cast<int32>(Lod.Info.uv_set_count);
	auto Positions = Attributes.GetVertexPositions();
	auto Normals = Attributes.GetVertexInstanceNormals();
	auto Tangents = Attributes.GetVertexInstanceTangents();
	auto Signs = Attributes.GetVertexInstanceBinormalSigns();
	auto Colors = Attributes.GetVertexInstanceColors();
	auto UVs = Attributes.GetVertexInstanceUVs();
	UVs.SetNumChannels(UVCount);

	const float White[] = {1.f, 1.f, 1.f, 1.f};
	TArray<FVertexInstanceID> Instances;
	const int64 Stride = static_cast<int64>(Lod.Info.vertex_stride / sizeof(float));
	for (int64 Start = 0; Start < Lod.Vertices.Num(); Start += Stride)
	{
		const float* In = &Lod.Vertices[Start];
		const FVertexID Vertex = Description.CreateVertex();
		const FVertexInstanceID Instance = Description.CreateVertexInstance(Vertex);
		Positions[Vertex] = FVector3f(In[0], In[1], In[2]);
		Normals[Instance] = FVector3f(In[3], In[4], In[5]);
		Tangents[Instance] = FVector3f(In[6], In[7], In[8]);
		Signs[Instance] = -In[9];
		const float* Color = Lod.Colors.Num() > 0 ? &Lod.Colors[Start / Stride * 4] : White;
		Colors[Instance] = FVector4f(Color[0], Color[1], Color[2], Color[3]);
		for (int32 Channel = 0; Channel < UVCount; ++Channel)
		{
			UVs.Set(Instance, Channel, FVector2f(In[10 + 2 * Channel], 1.f - In[11 + 2 * Channel]));
		}
		Instances.Add(Instance);
	}
	return Instances;
}

static void DescribeLod(UStaticMesh& Mesh, int32 Index, const FBake& Bake)
{
	const FBakedLod& Lod = Bake.Lods[Index];
	FMeshDescription& Description = *Mesh.CreateMeshDescription(Index);
	FStaticMeshAttributes Attributes(Description);
	Attributes.Register();
	const TArray<FVertexInstanceID> Instances = AddVertices(Description, Attributes, Lod);

	int32 Section = 0;
	for (const VatkitSubmeshInfo& Submesh : Lod.Submeshes)
	{
		// An empty group would get no section, and shift the materials of those after it.
		if (Submesh.index_count == 0)
		{
			continue;
		}
		FMeshSectionInfo Info;
		Info.MaterialIndex = static_cast<int32>(Submesh.slot);
		Mesh.GetSectionInfoMap().Set(Index, Section, Info);
		Mesh.GetOriginalSectionInfoMap().Set(Index, Section++, Info);
		const FPolygonGroupID Group = Description.CreatePolygonGroup();
		Attributes.GetPolygonGroupMaterialSlotNames()[Group] = FName(*Bake.Slots[Info.MaterialIndex].Name);
		const auto Corner = [&](uint32 Offset)
		{
			return Instances[static_cast<int32>(Lod.Indices[static_cast<int32>(Submesh.first_index + Offset)])];
		};
		for (uint32 First = 0; First < Submesh.index_count; First += 3)
		{
			const FVertexInstanceID Corners[] = {Corner(First), Corner(First + 2), Corner(First + 1)};
			// Such a triangle has no area on any frame, and a mesh description cannot hold it.
			if (Corners[0] != Corners[1] && Corners[1] != Corners[2] && Corners[2] != Corners[0])
			{
				Description.CreateTriangle(Group, MakeArrayView(Corners, 3));
			}
		}
	}
	Mesh.CommitMeshDescription(Index);
}

static void KeepLodExact(FStaticMeshSourceModel& Model)
{
	Model.BuildSettings.bUseFullPrecisionUVs = true;
	Model.BuildSettings.bGenerateLightmapUVs = false;
	Model.BuildSettings.bRemoveDegenerates = false;
	Model.BuildSettings.bRecomputeNormals = false;
	Model.BuildSettings.bRecomputeTangents = false;
	Model.ResetReductionSetting();
}

void FillClips(UStaticMesh& Mesh, const FJsonObject& Holder)
{
	UVatKitClips* Data = Cast<UVatKitClips>(Mesh.GetAssetUserDataOfClass(UVatKitClips::StaticClass()));
	if (!Data)
	{
		Data = NewObject<UVatKitClips>(&Mesh, FName(), RF_Transactional);
		Mesh.AddAssetUserData(Data);
	}
	Data->Clips.Reset();
	for (const TSharedPtr<FJsonValue>& Value : Holder.GetArrayField(TEXT("clips")))
	{
		const FJsonObject& Entry = *Value->AsObject();
		FVatKitClip& Clip = Data->Clips.AddDefaulted_GetRef();
		Clip.Name = FName(*Entry.GetStringField(TEXT("name")).Left(1000));
		Clip.FirstFrame = Entry.GetIntegerField(TEXT("first_frame"));
		Clip.FrameCount = Entry.GetIntegerField(TEXT("frame_count"));
		Clip.Fps = static_cast<float>(Entry.GetNumberField(TEXT("fps")));
		Clip.bSeamless = Entry.GetBoolField(TEXT("loop"));
	}
	Mesh.MarkPackageDirty();
}

bool FillMesh(UStaticMesh& Mesh, const FBake& Bake, const TArray<UMaterialInterface*>& Materials)
{
	TArray<FStaticMaterial> Slots;
	for (int32 Index = 0; Index < Bake.Slots.Num(); ++Index)
	{
		const FName Name(*Bake.Slots[Index].Name);
		// The user may have renamed the slot.
		const int32 Old = Mesh.GetMaterialIndexFromImportedMaterialSlotName(Name);
		Slots.Add(FStaticMaterial(Materials[Index], Old == INDEX_NONE ? Name : Mesh.GetStaticMaterials()[Old].MaterialSlotName, Name));
	}
	Mesh.GetStaticMaterials() = Slots;

#if UE_VERSION_OLDER_THAN(5, 7, 0)
	Mesh.NaniteSettings.bEnabled = false;
	Mesh.bAutoComputeLODScreenSize = false;
#else
	Mesh.GetNaniteSettings().bEnabled = false;
	Mesh.SetAutoComputeLODScreenSize(false);
#endif
	const int32 OldCount = Mesh.GetNumSourceModels();
	Mesh.SetNumSourceModels(Bake.Lods.Num());
	Mesh.GetSectionInfoMap().Clear();
	Mesh.GetOriginalSectionInfoMap().Clear();
	for (int32 Index = 0; Index < Bake.Lods.Num(); ++Index)
	{
		KeepLodExact(Mesh.GetSourceModel(Index));
		if (Index >= OldCount)
		{
			Mesh.GetSourceModel(Index).ScreenSize.Default = 1.f / static_cast<float>(1 << Index);
		}
		DescribeLod(Mesh, Index, Bake);
	}
	FillClips(Mesh, *Bake.Report);
	Mesh.SetLightMapCoordinateIndex(0);
	Mesh.ImportVersion = EImportStaticMeshVersion::LastVersion;

	TArray<FText> Errors;
	Mesh.Build(true, &Errors);
	Mesh.MarkPackageDirty();
	for (const FText& Error : Errors)
	{
		UE_LOG(LogVatKit, Warning, TEXT("%s: %s"), *Mesh.GetPathName(), *Error.ToString());
	}
	return Mesh.GetRenderData()
		|| Refuse(Mesh.GetPathName(), TEXT("Unreal could not build the mesh"), TEXT("See its reason in the log above"));
}
}
