// The assets that a recipe makes, found wherever they have been moved.
#pragma once

#include "Misc/PackageName.h"
#include "VatKitAssets.h"
#include "VatKitRecipe.h"

namespace VatKit
{
inline const TCHAR* const RecipeTag = TEXT("VatKitRecipe");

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
}
