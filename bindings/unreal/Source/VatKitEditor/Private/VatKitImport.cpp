#include "VatKitImport.h"

#include "Editor.h"
#include "EditorFramework/AssetImportData.h"
#include "Engine/StaticMesh.h"
#include "Engine/Texture2D.h"
#include "Materials/Material.h"
#include "Materials/MaterialInstanceConstant.h"
#include "Misc/ConfigCacheIni.h"
#include "Misc/PackageName.h"
#include "VatKitAssets.h"
#include "VatKitBuilders.h"
#include "VatKitRecipe.h"

namespace VatKit
{
static const TCHAR* const RecipeTag = TEXT("VatKitRecipe");

/** One asset of a recipe. */
template <typename T>
struct TOutput
{
	FString Role;
	FString Path;
	T* Asset = nullptr;

	/** False if its path is taken by an asset that this recipe did not make. */
	bool Find(const UVatKitRecipe& Recipe, const FString& InRole, const FString& Name)
	{
		Role = InRole;
		Path = FPackageName::GetLongPackagePath(PathOf(Recipe)) / Name;
		Asset = Cast<T>(Recipe.Outputs.FindRef(Role).LoadSynchronous());
		// A copy of a recipe refers to the original's assets, which stay the original's. A moved one takes them along.
		UVatKitRecipe* Maker = nullptr;
		const FString MakerPath = Asset ? TagOf(*Asset, RecipeTag) : FString();
		if (Asset && (MakerPath.IsEmpty() || !Load(MakerPath, Maker) || !Maker || Maker == &Recipe))
		{
			return true;
		}
		return Load(Path, Asset)
			&& (!Asset || TagOf(*Asset, RecipeTag) == PathOf(Recipe)
				|| Refuse(Path, TEXT("this recipe did not make it"), TEXT("Move or delete it, or rename the recipe")));
	}

	T* Claim(UVatKitRecipe& Recipe)
	{
		Asset = Asset ? Asset : Create<T>(Path);
		SetTag(*Asset, RecipeTag, PathOf(Recipe));
		Recipe.Outputs.Add(Role, TSoftObjectPtr<UObject>(Asset));
		return Asset;
	}
};

struct FSlotPlan
{
	TOutput<UMaterialInstanceConstant> Own;
	/** What the slot is to hold, if not `Own`. */
	UMaterialInterface* Chosen = nullptr;
	FString Named;
};

/** A slot keeps what it holds, unless the recipe has come to name another material for it. */
static bool PlanSlot(const UVatKitRecipe& Recipe, UStaticMesh* Mesh, const FBakedSlot& Slot, bool bOnlySlot, FSlotPlan& Plan)
{
	const FString Name = TEXT("MI_") + Recipe.GetName() + (bOnlySlot ? FString() : TEXT("_") + Slot.Name);
	if (!Plan.Own.Find(Recipe, TEXT("material ") + Slot.Name, Name))
	{
		return false;
	}
	if (!Slot.MaterialFile.IsEmpty()
		&& !(FPackageName::TryConvertFilenameToLongPackageName(Slot.MaterialFile, Plan.Named) && Load(Plan.Named, Plan.Chosen) && Plan.Chosen))
	{
		return Refuse(Slot.MaterialFile, TEXT("it is no material of this project"), TEXT("Correct \"materials\" in the recipe"));
	}
	const int32 Old = Mesh ? Mesh->GetMaterialIndexFromImportedMaterialSlotName(FName(*Slot.Name)) : INDEX_NONE;
	if (Old != INDEX_NONE && Mesh->GetStaticMaterials()[Old].MaterialInterface && Recipe.NamedMaterials.FindRef(Slot.Name) == Plan.Named)
	{
		Plan.Chosen = Mesh->GetStaticMaterials()[Old].MaterialInterface;
	}
	return true;
}

static bool InheritsFrom(UMaterialInterface* Material, const UMaterialInterface* Ancestor)
{
	const UMaterialInstanceConstant* Instance = Cast<UMaterialInstanceConstant>(Material);
	return Instance && (Instance == Ancestor || InheritsFrom(Instance->Parent, Ancestor));
}

static UMaterialInterface* FillSlot(UVatKitRecipe& Recipe, FSlotPlan& Plan, UMaterial& Parent, const FBake& Bake,
	const TArray<UTexture2D*>& Textures)
{
	if (Plan.Own.Asset || !Plan.Chosen)
	{
		FillInstance(*Plan.Own.Claim(Recipe), Parent, Bake, Textures, Recipe.Warnings);
	}
	if (!Plan.Chosen)
	{
		return Plan.Own.Asset;
	}
	if (UMaterialInstanceConstant* Theirs = Cast<UMaterialInstanceConstant>(Plan.Chosen))
	{
		if (!InheritsFrom(Theirs, Plan.Own.Asset))
		{
			FillInstance(*Theirs, Parent, Bake, Textures, Recipe.Warnings);
		}
	}
	else
	{
		Recipe.Warnings.Add(PathOf(*Plan.Chosen) + TEXT(" cannot take the bake's parameters; use an instance of it"));
	}
	return Plan.Chosen;
}

/** Without a default, so that the compiler names a role that is left out. */
static const TCHAR* SuffixOf(VatkitRole Role)
{
	switch (Role)
	{
	case VATKIT_ROLE_POSITION: return TEXT("pos");
	case VATKIT_ROLE_POSITION2: return TEXT("pos2");
	case VATKIT_ROLE_ROTATION: return TEXT("rot");
	case VATKIT_ROLE_COLOR: return TEXT("col");
	case VATKIT_ROLE_SPARE_COLOR: return TEXT("col2");
	case VATKIT_ROLE_LOOKUP: return TEXT("lookup");
	case VATKIT_ROLE_DATA0: return TEXT("data0");
	}
	return TEXT("other");
}

static void RecordBake(const FBake& Bake, const FString& File, UVatKitRecipe& Recipe)
{
	if (!Recipe.AssetImportData)
	{
		Recipe.AssetImportData = NewObject<UAssetImportData>(&Recipe, TEXT("AssetImportData"));
	}
	Recipe.AssetImportData->Update(File);
	Recipe.Mode = Bake.Report->GetStringField(TEXT("mode"));
	Recipe.ModeReason = Bake.Report->GetStringField(TEXT("mode_reason"));
	Recipe.FrameCount = Bake.Report->GetIntegerField(TEXT("frame_count"));
	const TSharedPtr<FJsonObject> Measured = Bake.Report->GetObjectField(TEXT("error"));
	double BetweenFrames = 0.;
	Measured->TryGetNumberField(TEXT("max_between_frames"), BetweenFrames);
	Recipe.MaxError = static_cast<float>(100. * FMath::Max(Measured->GetNumberField(TEXT("max_position")), BetweenFrames));
	Recipe.Digest = Bake.Digest;
	RememberCurrent(Recipe, Bake.Fingerprint);
	for (const FString& Text : Recipe.Warnings)
	{
		UE_LOG(LogVatKit, Warning, TEXT("%s: %s"), *File, *Text);
	}
	UE_LOG(LogVatKit, Display, TEXT("Baked %s: %s, %d frames, at most %.3f cm off."), *File, *Recipe.Mode, Recipe.FrameCount, Recipe.MaxError);
}

FOutcome BakeRecipe(const FString& File, const UVatKitRecipe* Previous)
{
	// Unreal hides assets' tags during Play.
	if (GEditor && GEditor->PlayWorld)
	{
		Refuse(File, TEXT("nothing can be imported during Play"), TEXT("Stop the game first"));
		return FOutcome();
	}
	FRequest Request;
	Request.File = File;
	Request.PreviousMode = Previous ? Previous->Mode : FString();
	return RunBake(Request);
}

bool Apply(const FBake& Bake, const FString& File, UVatKitRecipe& Recipe)
{
	TOutput<UStaticMesh> Mesh;
	bool bFree = Mesh.Find(Recipe, TEXT("mesh"), TEXT("SM_") + Recipe.GetName());
	TArray<TOutput<UTexture2D>> Images;
	for (const FBakedTexture& Texture : Bake.Textures)
	{
		const FString Role = SuffixOf(Texture.Role);
		bFree = bFree && Images.AddDefaulted_GetRef().Find(Recipe, Role, TEXT("T_") + Recipe.GetName() + TEXT("_") + Role);
	}
	TArray<FSlotPlan> Plans;
	for (const FBakedSlot& Slot : Bake.Slots)
	{
		bFree = bFree && PlanSlot(Recipe, Mesh.Asset, Slot, Bake.Slots.Num() == 1, Plans.AddDefaulted_GetRef());
	}
	TArray<FString> Warnings;
	Bake.Report->TryGetStringArrayField(TEXT("warnings"), Warnings);
	UMaterial* Parent = bFree ? ParentFor(Bake, Warnings) : nullptr;
	if (!Parent)
	{
		return false;
	}

	Recipe.Warnings = Warnings;
	Recipe.Digest = FString();
	Recipe.MarkPackageDirty();
	TArray<UTexture2D*> Textures;
	for (int32 Index = 0; Index < Images.Num(); ++Index)
	{
		Textures.Add(Images[Index].Claim(Recipe));
		FillTexture(*Textures[Index], Bake.Textures[Index]);
	}
	TArray<UMaterialInterface*> Materials;
	for (int32 Index = 0; Index < Plans.Num(); ++Index)
	{
		Materials.Add(FillSlot(Recipe, Plans[Index], *Parent, Bake, Textures));
		Recipe.NamedMaterials.Add(Bake.Slots[Index].Name, Plans[Index].Named);
	}
	Recipe.Mesh = TSoftObjectPtr<UStaticMesh>(Mesh.Claim(Recipe));
	if (!FillMesh(*Mesh.Asset, Bake, Materials))
	{
		return false;
	}
	RecordBake(Bake, File, Recipe);
	return true;
}

// Fingerprints hold file times, so they stay out of the asset. The digest exposes assets that were never saved.
void RememberCurrent(const UVatKitRecipe& Recipe, const FString& Fingerprint)
{
	GConfig->SetString(TEXT("VatKit"), *PathOf(Recipe), *(Fingerprint + Recipe.Digest), GEditorPerProjectIni);
}

bool IsCurrent(const UVatKitRecipe& Recipe, const FString& Fingerprint)
{
	FString Known;
	return GConfig->GetString(TEXT("VatKit"), *PathOf(Recipe), Known, GEditorPerProjectIni) && Known == Fingerprint + Recipe.Digest;
}
}
