#!/bin/sh
# make.sh VATKIT: how the bakes here were made, by vatkit 0.1.0. Never run it with a later one.
set -e
vatkit=$1
bake() {
    out=$1
    shift
    "$vatkit" bake "$@" --name a --out "$out"
    "$vatkit" decode "$out" --frame 2.5 --out "$out.obj"
}
for mode in soft rigid fluid sprite; do
    for engine in unity unreal custom; do bake ${mode}_$engine $mode.abc --engine $engine; done
done
bake clips_unity clips.vatkit
bake clips_unreal clips.vatkit --engine unreal
bake stock_unity rigid.abc --shader sidefx --lods 2 --pad
bake hidden_unity hidden.abc
bake maya_unity maya.abc

# What an artist and Unity do: a look, a speed, a layer, and a GUID of the editor's own.
sed -i -e 's/_playbackSpeed: 1$/_playbackSpeed: 0.5/' \
    -e 's/m_Colors: \[\]/m_Colors:\n    - _BaseColor: {r: 0.25, g: 0.5, b: 0.75, a: 1}/' clips_unity/unity/a_mat.mat
sed -i 's/m_Layer: 0/m_Layer: 9/' clips_unity/unity/a.prefab
sed -i 's/^guid: .*/guid: 0123456789abcdef0123456789abcdef/' clips_unity/tex/a_pos.png.meta
bake clips_unity clips.vatkit
rm -r ./*/.vatkit-state
