// Compiles the shaders that the test serves, runs two examples, and posts what happened.

async function compile(device, { name, code, isCompute }) {
    device.pushErrorScope("validation");
    const module = device.createShaderModule({ code });
    if (isCompute) device.createComputePipeline({ layout: "auto", compute: { module } });
    const error = await device.popErrorScope();
    return error ? [`${name}: ${error.message}`] : [];
}

function upload(device, floats, usage) {
    const data = new Float32Array(floats);
    const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST });
    device.queue.writeBuffer(buffer, 0, data);
    return buffer;
}

// Submits the encoder, after `copy` has filled a buffer of this many bytes.
async function download(device, encoder, size, copy) {
    const buffer = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    copy(buffer);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    return buffer.getMappedRange();
}

async function saxpy(device, load) {
    const pipeline = device.createComputePipeline({ layout: "auto", compute: { module: load("saxpy::run") } });
    const buffers = [
        upload(device, [2, 0, 0, 0, 0, 0, 1, 0], GPUBufferUsage.UNIFORM),
        upload(device, [1, 2, 3], GPUBufferUsage.STORAGE),
        upload(device, [10, 20, 30], GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC),
    ];
    const entries = buffers.map((buffer, binding) => ({ binding, resource: { buffer } }));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
    const copy = (to) => encoder.copyBufferToBuffer(buffers[2], 0, to, 0, 12);
    return [...new Float32Array(await download(device, encoder, 12, copy))];
}

// 64 by 64 pixels of four bytes.
async function triangle(device, load) {
    const [format, size] = ["rgba8unorm", [64, 64]];
    const attributes = [
        { shaderLocation: 0, offset: 0, format: "float32x2" },
        { shaderLocation: 1, offset: 8, format: "float32x3" },
    ];
    const pipeline = device.createRenderPipeline({
        layout: "auto",
        vertex: { module: load("triangle::place"), buffers: [{ arrayStride: 20, attributes }] },
        fragment: { module: load("triangle::shade"), targets: [{ format }] },
    });
    const corners = [0, 0.75, 1, 0, 0, -0.5, -0.75, 0, 1, 0, 0.5, -0.75, 0, 0, 1];
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const texture = device.createTexture({ size, format, usage });
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginRenderPass({
        colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
    });
    pass.setPipeline(pipeline);
    pass.setVertexBuffer(0, upload(device, corners, GPUBufferUsage.VERTEX));
    pass.draw(3);
    pass.end();
    const copy = (buffer) => encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 256 }, size);
    return [...new Uint8Array(await download(device, encoder, 64 * 256, copy))];
}

async function run() {
    const shaders = await (await fetch("shaders")).json();
    const adapter = await navigator.gpu.requestAdapter();
    const requiredLimits = {};
    for (const limit in adapter.limits) requiredLimits[limit] = adapter.limits[limit];
    const device = await adapter.requestDevice({ requiredFeatures: [...adapter.features], requiredLimits });
    const errors = [];
    device.onuncapturederror = (event) => errors.push(event.error.message);
    for (const shader of shaders) errors.push(...(await compile(device, shader)));
    const load = (name) => device.createShaderModule({ code: shaders.find((it) => it.name === name).code });
    return { sums: await saxpy(device, load), pixels: await triangle(device, load), errors };
}

const outcome = await run().catch((error) => ({ errors: [String(error)] }));
await fetch("outcome", { method: "POST", body: JSON.stringify(outcome) });
