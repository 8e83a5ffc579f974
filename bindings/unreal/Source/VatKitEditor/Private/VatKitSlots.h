// Which material each slot of a mesh holds, and giving the bake to every instance that draws it.
#pragma once

#include "VatKitBake.h"
#include "VatKitOutput.h"

class UMaterial;
class UMaterialInstanceConstant;
class UMaterialInterface;
class UStaticMesh;
class UTexture2D;

namespace VatKit
{
struct FSlotPlan
{
	TOutput<UMaterialInstanceConstant> Own;
	/** What the slot is to hold, if not `Own`. */
	UMaterialInterface* Chosen = nullptr;
	FString Named;
};

/** A slot keeps what it holds or last held, unless the recipe has come to name another material for it. */
bool PlanSlot(const UVatKitRecipe& Recipe, UStaticMesh* Mesh, const FBakedSlot& Slot, bool bOnlySlot, FSlotPlan& Plan);

/** Returns a material for each of the bake's slots. `Mesh` still has the slots of the bake before. */
TArray<UMaterialInterface*> FillSlots(UVatKitRecipe& Recipe, UStaticMesh& Mesh, TArray<FSlotPlan>& Plans, UMaterial& Parent,
	const FBake& Bake, const TArray<UTexture2D*>& Textures);

/** The paths of the user's own parent materials on the recipe's mesh. Empty if vatkit can give every slot another mode. */
FString OwnParents(const UVatKitRecipe& Recipe);
}
