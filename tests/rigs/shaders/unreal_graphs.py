"""A stand-in for Unreal's material translator: turns the graphs of Materials.json into one HLSL function."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from common import PLUGIN, require

# What the engine declares before a material's own code, as far as ours uses it.
ENGINE = """
struct FMaterialVertexParameters
{
    float3 PreSkinnedPosition, PreSkinnedNormal;
    float3x3 TangentToWorld;
    float2 TexCoords[4];
};
struct FView { float GameTime; };
uniform FView View;
uniform float4x4 LocalToWorld, ViewToWorld;
// The Time node gives the last frame's time when the engine evaluates a material again for velocity.
uniform float NodeTime, InstanceData, TwoSidedSign;
SamplerState Sampler;
"""
# Each class's inputs, its first output's width (0 for the widest input's), and its code.
PLAIN = {
    "Time": ((), 1, "NodeTime"),
    "Constant": ((), 1, "float({r})"),
    "Constant3Vector": ((), 3, "float3({constant[0]}, {constant[1]}, {constant[2]})"),
    "PreSkinnedPosition": ((), 3, "Parameters.PreSkinnedPosition"),
    "PreSkinnedNormal": ((), 3, "Parameters.PreSkinnedNormal"),
    "TextureCoordinate": ((), 2, "Parameters.TexCoords[{coordinate_index}]"),
    "PerInstanceCustomData": ((), 1, "InstanceData"),
    "TwoSidedSign": ((), 1, "TwoSidedSign"),
    "VertexInterpolator": (("",), 0, "{0}"),
    "FunctionOutput": (("",), 0, "{0}"),
    "Multiply": (("A", "B"), 0, "{0} * {1}"),
    "LinearInterpolate": (("A", "B", "Alpha"), 0, "lerp({0}, {1}, {2})"),
}
MATRICES = {"TRANSFORMSOURCE_LOCAL": "LocalToWorld", "TRANSFORMSOURCE_VIEW": "ViewToWorld"}
TEXTURE = -1


def graphs(mode: str) -> dict[str, dict[str, Any]]:
    """One mode's graphs by asset name, with their nodes by id."""
    text = (PLUGIN / "Resources/Materials.json").read_text().replace("{Mode}", mode.title())
    found = {}
    for graph in (each for each in json.loads(text)["graphs"] if mode in each["modes"]):
        kept = [node for node in graph["nodes"] if mode in node.get("modes", [mode])]
        nodes, ids = {node["id"]: node for node in kept}, {node["id"] for node in graph["nodes"]}
        require(len(nodes) == len(kept), f"{graph['asset']} repeats an id")
        ends = {end for wire in graph["wires"] for end in wire[::2]} | {out[0] for out in graph.get("outputs", [])}
        require(ends <= ids, f"{graph['asset']} has no nodes {ends - ids}")
        wires = [wire for wire in graph["wires"] if wire[0] in nodes and wire[2] in nodes]
        require(len({tuple(wire[2:]) for wire in wires}) == len(wires), f"{graph['asset']} wires a pin twice")
        found[graph["asset"]] = graph | {"nodes": nodes, "wires": wires}
    return found


def uniform_name(parameter: str) -> str:
    return "Material_" + re.sub(r"\W", "_", parameter)


def included(path: str, inlined: bool) -> str:
    """As the plugin maps the file, or as the Python route puts it in one of the node's defines."""
    file = PLUGIN / "Shaders" / path.removeprefix("/Plugin/VatKit/")
    if not inlined:
        return f'#include "{file.name}"\n'
    text = file.read_text().replace('#include "VatDecode.ush"', file.with_name("VatDecode.ush").read_text())
    require("#include" not in text, "an include is left")
    return f"#ifndef VAT_INLINED\n#define VAT_INLINED 1\n{text}\n#endif//VAT_INLINED\n"


@dataclass(frozen=True)
class Value:
    code: str
    width: int

    @property
    def kind(self) -> str:
        return {TEXTURE: "Texture2D", 1: "float"}.get(self.width, f"float{self.width}")


class Translation:
    """A mode's parent material. Interpolators pass their values through, and static switches are uniforms."""

    def __init__(self, mode: str, inlined: bool) -> None:
        self.graphs, self.inlined = graphs(mode), inlined
        self.material = self.graphs[f"M_VatKit_{mode.title()}"]
        self.head, self.body = ENGINE, ""
        self.parameters: dict[str, dict[str, Any]] = {}
        self.values: dict[tuple[str, str], dict[str, Value]] = {}
        self.outputs = {name: self.value(self.material, node, pin) for node, pin, name in self.material["outputs"]}
        (call,) = (node for node in self.material["nodes"].values() if node["class"] == "MaterialFunctionCall")
        self.function_outputs = self.pins(self.material, call["id"])

    def unused(self) -> set[str]:
        used = {asset for asset, _ in self.values}
        return {node for asset in used for node in self.graphs[asset]["nodes"] if (asset, node) not in self.values}

    def value(self, graph: dict[str, Any], node: str, pin: str, call: str = "") -> Value:
        pins = self.pins(graph, node, call)
        require(pin in pins, f"{node} has no output {pin!r}")
        return pins[pin]

    def inputs(self, graph: dict[str, Any], node: str, call: str = "") -> dict[str, Value]:
        return {into: self.value(graph, start, pin, call) for start, pin, end, into in graph["wires"] if end == node}

    def pins(self, graph: dict[str, Any], node: str, call: str = "") -> dict[str, Value]:
        """`call` is the material's node that calls this graph."""
        key = (graph["asset"], node)
        if key not in self.values:
            self.values[key] = self.translate(graph["nodes"][node], self.inputs(graph, node, call), call)
        return self.values[key]

    def local(self, code: str, width: int) -> Value:
        value = Value(f"Local{len(self.body)}", width)
        self.body += f"{value.kind} {value.code} = {code};\n"
        return value

    def parameter(self, node: dict[str, Any], width: int) -> Value:
        name = node["set"]["parameter_name"]
        value = Value(uniform_name(name), width)
        if name not in self.parameters:
            self.head += f"uniform {value.kind} {value.code};\n"
        require(self.parameters.setdefault(name, node)["set"] == node["set"], f"the nodes of {name} differ")
        return value

    def translate(self, node: dict[str, Any], inputs: dict[str, Value], call: str) -> dict[str, Value]:
        settings = node["set"]

        def take(*pins: str) -> list[str]:
            require(set(inputs) == set(pins), f"{node['id']} has the inputs {pins}, not {list(inputs)}")
            return [inputs[pin].code for pin in pins]

        match node["class"]:
            case "Custom":
                return self.custom(settings, inputs)
            case "MaterialFunctionCall":
                return self.call(node, inputs)
            case "FunctionInput":
                take("")
                require(settings["use_preview_value_as_default"], f"{node['id']} has no default")
                return {"": self.inputs(self.material, call).get(settings["input_name"], inputs[""])}
            case "ScalarParameter":
                return {"": self.parameter(node, 1)}
            case "VectorParameter":
                return {"": self.local(f"{self.parameter(node, 4).code}.rgb", 3)}
            case "TextureObjectParameter":
                return {"": self.parameter(node, TEXTURE)}
            case "StaticSwitchParameter":
                on, off = take("True", "False")
                return {"": self.local(f"{self.parameter(node, 1).code} != 0.0 ? {on} : {off}", 1)}
            case "TextureSampleParameter2D":
                texel = f"{self.parameter(node, TEXTURE).code}.SampleLevel(Sampler, {take('')[0]}, 0.0)"
                return {"": self.local(f"{texel}.rgb", 3), "A": self.local(f"{texel}.a", 1)}
            case "ComponentMask":
                channels = "".join(channel for channel in "rgba" if settings[channel])
                return {"": self.local(f"{take('')[0]}.{channels}", len(channels))}
            case "Transform":
                require(settings["transform_type"].endswith(".TRANSFORM_WORLD"), settings)
                matrix = MATRICES[settings["transform_source_type"].split(".")[1]]
                return {"": self.local(f"mul({take('')[0]}, (float3x3){matrix})", 3)}
        pins, width, code = PLAIN[node["class"]]
        return {"": self.local(code.format(*take(*pins), **settings), width or max(v.width for v in inputs.values()))}

    def call(self, node: dict[str, Any], inputs: dict[str, Value]) -> dict[str, Value]:
        function = self.graphs[node["set"]["material_function"].removeprefix("/Game/VatKit/")]
        names = {each["id"]: each["set"] for each in function["nodes"].values()}
        require(set(inputs) <= {each.get("input_name") for each in names.values()}, f"no such pins: {list(inputs)}")
        ends = {each["output_name"]: end for end, each in names.items() if "output_name" in each}
        return {name: self.value(function, end, "", node["id"]) for name, end in ends.items()}

    def custom(self, settings: dict[str, Any], inputs: dict[str, Value]) -> dict[str, Value]:
        require("return" in settings["code"], "Unreal would put a return before the code")
        outputs = {name: self.local("0.0", int(kind[-1])) for name, kind in settings["additional_outputs"]}
        declared, passed = ["FMaterialVertexParameters Parameters"], ["Parameters"]
        for name, value in (inputs | outputs).items():
            declared.append(f"{'inout ' * (name in outputs)}{value.kind} {name}")
            passed.append(value.code)
            if value.width == TEXTURE:
                declared.append(f"SamplerState {name}Sampler")
                passed.append("Sampler")
        function = f"CustomExpression{len(self.head)}"
        result = self.local(f"{function}({', '.join(passed)})", int(settings["output_type"][-1]))
        # Unreal repeats a node's includes and defines for each stage that uses it.
        self.head += "".join(included(path, self.inlined) for path in settings["include_file_paths"] * 2)
        self.head += f"{result.kind} {function}({', '.join(declared)})\n{{\n{settings['code']}\n}}\n"
        return {"": result} | outputs
