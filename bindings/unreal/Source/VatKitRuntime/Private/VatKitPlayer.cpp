#include "VatKitPlayer.h"

#include "Components/StaticMeshComponent.h"
#include "Engine/StaticMesh.h"
#include "Engine/World.h"
#include "Materials/MaterialInstanceDynamic.h"
#include "Modules/ModuleManager.h"
#include "VatKitClips.h"

IMPLEMENT_MODULE(FDefaultModuleImpl, VatKitRuntime)
DEFINE_LOG_CATEGORY_STATIC(LogVatKitPlayer, Log, All);

bool UVatKitPlayer::PlayClip(UStaticMeshComponent* Component, FName ClipName, float FadeSeconds, bool bRepeat)
{
	UStaticMesh* Mesh = Component && Component->GetWorld() ? Component->GetStaticMesh().Get() : nullptr;
	const UVatKitClips* Data = Mesh ? Cast<UVatKitClips>(Mesh->GetAssetUserDataOfClass(UVatKitClips::StaticClass())) : nullptr;
	const FVatKitClip* Clip = Data ? Data->Clips.FindByPredicate([&](const FVatKitClip& Own) { return Own.Name == ClipName; }) : nullptr;
	if (!Clip)
	{
		UE_LOG(LogVatKitPlayer, Warning, TEXT("%s has no clip named %s. Its Asset User Data lists its clips."),
			Mesh ? *Mesh->GetPathName() : TEXT("The component"), *ClipName.ToString());
		return false;
	}
	const float Now = static_cast<float>(Component->GetWorld()->GetTimeSeconds());
	for (int32 Slot = 0; Slot < Component->GetNumMaterials(); ++Slot)
	{
		UMaterialInstanceDynamic* Material = Component->CreateDynamicMaterialInstance(Slot);
		if (!Material)
		{
			continue;
		}
		const auto Replace = [&](const TCHAR* Name, const TCHAR* FadeName, float Value)
		{
			Material->SetScalarParameterValue(FName(FadeName), Material->K2_GetScalarParameterValue(FName(Name)));
			Material->SetScalarParameterValue(FName(Name), Value);
		};
		Replace(TEXT("Clip First Frame"), TEXT("Fade Clip First Frame"), static_cast<float>(Clip->FirstFrame));
		Replace(TEXT("Clip Frame Count"), TEXT("Fade Clip Frame Count"), static_cast<float>(Clip->FrameCount));
		Replace(TEXT("Clip Loops"), TEXT("Fade Clip Loops"), Clip->bSeamless ? 1.f : 0.f);
		Replace(TEXT("Play Once"), TEXT("Fade Play Once"), bRepeat ? 0.f : 1.f);
		Replace(TEXT("Houdini FPS"), TEXT("Fade FPS"), Clip->Fps);
		Replace(TEXT("Game Time at First Frame"), TEXT("Fade Time at First Frame"), Now);
		Material->SetScalarParameterValue(FName(TEXT("Fade Start Time")), Now);
		Material->SetScalarParameterValue(FName(TEXT("Fade Seconds")), FadeSeconds);
	}
	return true;
}
