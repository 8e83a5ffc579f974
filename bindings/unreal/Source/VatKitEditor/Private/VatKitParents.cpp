#include "VatKitBuilders.h"

#include "Engine/Texture2D.h"
#include "Materials/Material.h"
#include "Materials/MaterialFunction.h"
#include "Misc/FileHelper.h"
#include "Misc/PackageName.h"
#include "VatKitAssets.h"
#include "VatKitGraph.h"

namespace VatKit
{
static FString SharedAsset(const FString& Name)
{
	return TEXT("/Game/VatKit/") + Name;
}

/** White and linear. A linear sampler does not compile with the engine's default texture. */
static bool MakeEmptyTexture()
{
	UTexture2D* Texture = LoadOrCreate<UTexture2D>(SharedAsset(TEXT("T_VatKit_Empty")));
	if (Texture && !Texture->Source.IsValid())
	{
		FBakedTexture White = {FString(), VATKIT_ROLE_COLOR, VATKIT_PRECISION_BYTE, 4, 4, {}};
		White.Texels.Init(255, 64);
		FillTexture(*Texture, White);
	}
	return Texture != nullptr;
}

template <typename T>
static T* MakeGraph(const FJsonObject& Graph, const FString& Mode)
{
	const TCHAR* VersionTag = TEXT("VatKitVersion");
	T* Host = LoadOrCreate<T>(SharedAsset(Graph.GetStringField(TEXT("asset"))));
	if (Host && TagOf(*Host, VersionTag) != PluginVersion())
	{
		if (!FillGraph(*Host, Graph, Mode))
		{
			return nullptr;
		}
		SetTag(*Host, VersionTag, PluginVersion());
		Host->MarkPackageDirty();
	}
	return Host;
}

UMaterial* ParentFor(const FJsonObject& Holder, TArray<FString>& Warnings)
{
	const FString Mode = Holder.GetStringField(TEXT("mode"));
	FString Shader = Holder.GetStringField(TEXT("shader"));
	if (Shader == TEXT("sidefx") && !FPackageName::MountPointExists(TEXT("/SideFX_Labs/")))
	{
		Warnings.Add(TEXT("the project lacks the SideFX_Labs plugin, so vatkit's function plays this bake; enable it and reimport"));
		Shader = TEXT("vatkit");
	}
	const FString File = PluginFolder() / TEXT("Resources/Materials.json");
	FString Text;
	FFileHelper::LoadFileToString(Text, *File);
	const FString Title = Mode.Left(1).ToUpper() + Mode.Mid(1);
	const TSharedPtr<FJsonObject> Graphs = ParseJson(Text.Replace(TEXT("{Mode}"), *Title));
	if (Graphs.IsValid())
	{
		if (!MakeEmptyTexture())
		{
			return nullptr;
		}
		// A function comes before the material that calls it.
		for (const TSharedPtr<FJsonValue>& Value : Graphs->GetArrayField(TEXT("graphs")))
		{
			const FJsonObject& Graph = *Value->AsObject();
			if (!IsForMode(Graph, Mode) || Graph.GetStringField(TEXT("shader")) != Shader)
			{
				continue;
			}
			if (Graph.GetStringField(TEXT("type")) == TEXT("material"))
			{
				return MakeGraph<UMaterial>(Graph, Mode);
			}
			if (!MakeGraph<UMaterialFunction>(Graph, Mode))
			{
				return nullptr;
			}
		}
	}
	Refuse(File, TEXT("it is missing or damaged"), TEXT("Run `vatkit setup` again"));
	return nullptr;
}
}
