# Turns what protoc prints into lines of "track|start|end|name" for slices, and of
# "flow|from track|to track|name|bytes" for flows. Fails on what Perfetto would count as an error.
function fail(why) { print "packet " packets ": " why > "/dev/stderr"; failed = 1; exit 1 }
function text() { line = $0; sub(/^[^"]*"/, "", line); sub(/"$/, "", line); return line }

/^packet/ { packets++; split("", p) }
/^ *[0-9]+[: ]/ { fail("unknown field") }
$1 == "name:" && "iid:" in p { names[p["iid:"]] = text(); next }
$1 == "uint_value:" { number = $2 }
$1 == "name:" && text() == "bytes" { p["bytes"] = number }
$1 ~ /:$/ { p[$1] = $2 ~ /^"/ ? text() : $2 }

/^}/ && "uuid:" in p {
    tracks[p["uuid:"]] = "parent_uuid:" in p ? tracks[p["parent_uuid:"]] " " p["name:"] : p["thread_name:"]
}
/^}/ && "type:" in p {
    track = p["track_uuid:"]; time = p["timestamp:"] + 0
    if (!(track in tracks)) fail("no such track")
    if (time < latest[track]) fail("time goes back")
    latest[track] = time
    if (p["type:"] == "SLICE_END") {
        if (!depth[track]) fail("an end without a beginning")
        d = depth[track]--
        print tracks[track] "|" starts[track, d] "|" p["timestamp:"] "|" open[track, d]
        next
    }
    if (!(p["name_iid:"] in names)) fail("no such name")
    if (p["type:"] == "SLICE_BEGIN") {
        d = ++depth[track]; starts[track, d] = p["timestamp:"]; open[track, d] = names[p["name_iid:"]]
    } else if ("flow_ids:" in p) {
        flow = p["flow_ids:"]; from[flow] = tracks[track]; sent[flow] = time
        what[flow] = names[p["name_iid:"]] "|" p["bytes"]
    } else {
        flow = p["terminating_flow_ids:"]; to[flow] = tracks[track]; arrived[flow] = time
    }
}

END {
    if (failed) exit 1
    for (track in depth) if (depth[track]) fail("a slice never ends")
    for (flow in to) if (!(flow in from)) fail("a flow has no start")
    for (flow in from) {
        if (!(flow in to) || arrived[flow] < sent[flow]) fail("a flow does not arrive")
        print "flow|" from[flow] "|" to[flow] "|" what[flow]
    }
}
