#pragma once

#include "CoreMinimal.h"
#include "Engine/AssetUserData.h"

#include "VatKitClips.generated.h"

/** A named range of a bake's frames. */
USTRUCT(BlueprintType)
struct FVatKitClip
{
	GENERATED_BODY()

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "VatKit")
	FName Name;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "VatKit")
	int32 FirstFrame = 0;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "VatKit")
	int32 FrameCount = 0;

	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "VatKit")
	float Fps = 0.f;

	/** Whether the last frame blends into the first. */
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "VatKit")
	bool bSeamless = false;
};

/** The clips of a baked mesh, which the importers attach to it. */
UCLASS(BlueprintType)
class VATKITRUNTIME_API UVatKitClips : public UAssetUserData
{
	GENERATED_BODY()

public:
	UPROPERTY(VisibleAnywhere, BlueprintReadOnly, Category = "VatKit")
	TArray<FVatKitClip> Clips;
};
