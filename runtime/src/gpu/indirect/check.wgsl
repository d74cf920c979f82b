// Notes the counts of an indirect command that are past the device's limits.

struct Request {
    // The word of `counts` at which the first command starts.
    first: u32,
    commands: u32,
    along_one_axis: u32,
    // Zero if there is no such limit.
    in_all: u32,
    shader: u32,
}

struct Report {
    failures: u32,
    shader: u32,
    groups: array<u32, 3>,
}

@group(0) @binding(0) var<uniform> request: Request;
@group(0) @binding(1) var<storage, read> counts: array<u32>;
@group(0) @binding(2) var<storage, read_write> report: Report;

@compute @workgroup_size(1)
fn main() {
    for (var command = 0u; command < request.commands; command++) {
        let at = request.first + 3u * command;
        let x = counts[at];
        let y = counts[at + 1u];
        let z = counts[at + 2u];
        if min(x, min(y, z)) == 0u {
            continue;
        }
        let has_too_many = request.in_all != 0u && x > request.in_all / y / z;
        if max(x, max(y, z)) > request.along_one_axis || has_too_many {
            report = Report(report.failures + 1u, request.shader, array(x, y, z));
            return;
        }
    }
}
