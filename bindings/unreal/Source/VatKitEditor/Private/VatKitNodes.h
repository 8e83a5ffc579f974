// The material nodes that Resources/Materials.json uses. It names their properties as Python does.
#pragma once

#include "VatKitNative.h"

class UClass;
class UMaterialExpression;

namespace VatKit
{
/** Null for a name that is not known. */
UClass* NodeClass(const FString& Name);

/** `Inputs` names the pins of a Custom node. False if an asset that the node needs is missing. */
bool ConfigureNode(UMaterialExpression& Node, const FJsonObject& Settings, const TArray<FString>& Inputs);
}
