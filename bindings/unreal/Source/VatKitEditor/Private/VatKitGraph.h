// Filling a material or a material function with a graph of Resources/Materials.json.
#pragma once

#include "VatKitNative.h"

class UMaterial;
class UMaterialFunction;

namespace VatKit
{
/** Whether a graph or a node is for this mode. One that lists none is for all. */
bool IsForMode(const FJsonObject& Entry, const FString& Mode);

bool FillGraph(UMaterial& Material, const FJsonObject& Graph, const FString& Mode);
bool FillGraph(UMaterialFunction& Function, const FJsonObject& Graph, const FString& Mode);
}
