// Runs before the page, and reads back what the page's own vertex shader computes in the page's own draw call.

const OUTPUTS = ["position", "normal", "tangent", "uv", "colour", "heat", "gl_Position"];
const FLOATS = 3 + 3 + 3 + 2 + 4 + 1 + 4;
const context = WebGL2RenderingContext.prototype;
const { linkProgram, drawElements } = context;
let request = null;

context.linkProgram = function (program) {
  if (this.getAttachedShaders(program).some((shader) => this.getShaderSource(shader).includes("VatDecode"))) {
    this.transformFeedbackVaryings(program, OUTPUTS, this.INTERLEAVED_ATTRIBS);
  }
  linkProgram.call(this, program);
};

context.drawElements = function (...rest) {
  drawElements.apply(this, rest);
  if (!request) return;
  const { count, fromFront, resolve } = request;
  request = null;
  // The CPU decoder turns cards to the front.
  const view = this.getUniformLocation(this.getParameter(this.CURRENT_PROGRAM), "viewToWorld");
  if (fromFront) this.uniformMatrix3fv(view, false, [1, 0, 0, 0, 1, 0, 0, 0, 1]);
  const bytes = new Uint8Array(4 * FLOATS * count);
  this.bindBufferBase(this.TRANSFORM_FEEDBACK_BUFFER, 0, this.createBuffer());
  this.bufferData(this.TRANSFORM_FEEDBACK_BUFFER, bytes.length, this.STATIC_COPY);
  this.enable(this.RASTERIZER_DISCARD);
  this.beginTransformFeedback(this.POINTS);
  this.drawArrays(this.POINTS, 0, count);
  this.endTransformFeedback();
  this.disable(this.RASTERIZER_DISCARD);
  this.getBufferSubData(this.TRANSFORM_FEEDBACK_BUFFER, 0, bytes);
  this.bindBufferBase(this.TRANSFORM_FEEDBACK_BUFFER, 0, null);
  resolve(bytes.toBase64());
};

window.readBack = ([count, fromFront]) =>
  new Promise((resolve) => {
    request = { count, fromFront, resolve };
    // Any change makes the page draw; two presses leave all as it was.
    document.getElementById("box").click();
    document.getElementById("box").click();
  });
