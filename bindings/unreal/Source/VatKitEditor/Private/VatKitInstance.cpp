#include "VatKitBuilders.h"

#include "Engine/Texture2D.h"
#include "MaterialEditingLibrary.h"
#include "Materials/Material.h"
#include "Materials/MaterialInstanceConstant.h"
#include "VatKitAssets.h"

namespace VatKit
{
bool IsOurParent(const UMaterialInterface& Material)
{
	const FString Name = Material.GetName().Replace(TEXT("_SideFX"), TEXT(""));
	const TArray<FString> Ours = {TEXT("M_VatKit_Soft"), TEXT("M_VatKit_Rigid"), TEXT("M_VatKit_Fluid"), TEXT("M_VatKit_Sprite")};
	return Ours.Contains(Name);
}

static void SetTextures(UMaterialInstanceConstant& Instance, const FBake& Bake, const TArray<UTexture2D*>& Textures)
{
	// Those that the bake no longer has would stay in memory, and in the game.
	const TArray<FName> Baked = {TEXT("Position Texture"), TEXT("Position Texture 2"), TEXT("Rotation Texture"),
		TEXT("Color Texture"), TEXT("Spare Color Texture"), TEXT("Lookup Table"), TEXT("Flipbook Cells")};
	Instance.TextureParameterValues.RemoveAll([&](const FTextureParameterValue& Value) { return Baked.Contains(Value.ParameterInfo.Name); });
	for (int32 Index = 0; Index < Textures.Num(); ++Index)
	{
		Instance.SetTextureParameterValueEditorOnly(FMaterialParameterInfo(FName(*Bake.Textures[Index].Parameter)), Textures[Index]);
	}
}

void FillInstance(UMaterialInstanceConstant& Instance, UMaterial& Parent, const FBake& Bake,
	const TArray<UTexture2D*>& Textures, TArray<FString>& Warnings, bool bKeepsItsClip)
{
	const TCHAR* ModeTag = TEXT("VatKitMode");
	const FString Mode = Bake.Report->GetStringField(TEXT("mode"));
	const FString OldMode = TagOf(Instance, ModeTag);
	// The artist may have set any of these. The rest are new, with the instance or with its mode.
	TArray<FName> Scalars, Switches, Images;
	UMaterialEditingLibrary::GetScalarParameterNames(&Instance, Scalars);
	UMaterialEditingLibrary::GetStaticSwitchParameterNames(&Instance, Switches);
	UMaterialEditingLibrary::GetTextureParameterNames(&Instance, Images);
	if (!Instance.Parent || IsOurParent(*Instance.Parent))
	{
		Instance.SetParentEditorOnly(&Parent);
	}
	else if (!Images.Contains(FName(TEXT("Position Texture"))))
	{
		Warnings.Add(PathOf(Instance) + TEXT(" has no Position Texture parameter and will not move; add a VAT function to its parent"));
		return;
	}
	else if (!OldMode.IsEmpty() && OldMode != Mode)
	{
		Warnings.Add(FString::Printf(
			TEXT("the bake is now %s, not %s; give the parent of %s that mode's function"), *Mode, *OldMode, *PathOf(Instance)));
	}

	SetTextures(Instance, Bake, Textures);
	const TArray<FName> OfClip = {TEXT("Clip First Frame"), TEXT("Clip Frame Count"), TEXT("Clip Loops"), TEXT("Houdini FPS")};
	const bool bHasOwnClip = bKeepsItsClip && UMaterialEditingLibrary::GetMaterialInstanceScalarParameterValue(&Instance, OfClip[0]) != 0.f;
	for (const FBakedParameter& Parameter : Bake.Parameters)
	{
		const bool bTheirs = !Parameter.bOwned || (bHasOwnClip && OfClip.Contains(Parameter.Name));
		if (bTheirs && (Scalars.Contains(Parameter.Name) || Switches.Contains(Parameter.Name)))
		{
			continue;
		}
		if (Parameter.bSwitch)
		{
			Instance.SetStaticSwitchParameterValueEditorOnly(FMaterialParameterInfo(Parameter.Name), Parameter.Value != 0.f);
		}
		else
		{
			Instance.SetScalarParameterValueEditorOnly(FMaterialParameterInfo(Parameter.Name), Parameter.Value);
		}
	}
	UMaterialEditingLibrary::UpdateMaterialInstance(&Instance);
	SetTag(Instance, ModeTag, Mode);
	Instance.MarkPackageDirty();
}
}
