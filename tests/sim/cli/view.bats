#!/usr/bin/env bats
# hotloop view and report, as commands: what the server allows, and what they refuse.
# Slow suite: about 7 s.
# shellcheck disable=SC2016 # the browser's script expands its own variables

load ../../support/helpers
sanitize_if_full

setup() {
    cd "$BATS_TEST_TMPDIR" || return
    import_text a.hlt <"$ROOT/tests/support/example.txt"
}

teardown() {
    [[ -z ${SERVER-} ]] || stop TERM
}

# serve ARGS...: sets SERVER, URL and PORT.
serve() {
    mkfifo url
    "$HOTLOOP" view "$@" >url 2>said 3>&- &
    SERVER=$!
    read -r URL <url
    rm url
    PORT=${URL#http://*:} PORT=${PORT%%/*}
}

stop() {
    kill "-$1" "$SERVER"
    wait "$SERVER"
    SERVER=
}

# get PATH CURL_OPTION...
get() {
    curl --disable --silent --noproxy '*' --max-time 60 --path-as-is "${@:2}" "$URL$1"
}

code_of() {
    get "$@" --output /dev/null --write-out '%{http_code}'
}

@test "the server listens on loopback alone, and stops cleanly" {
    for signal in INT TERM; do
        serve a.hlt --no-browser
        [[ $URL =~ ^http://127\.0\.0\.1:$PORT/[0-9a-f]{32}/$ ]]
        assert_equal "$(ss -Hltnp | awk -v me="pid=$SERVER," 'index($0, me) { print $4 }')" "127.0.0.1:$PORT"
        assert_refuses 1 "cannot listen on 127.0.0.1:$PORT: Address already in use" view a.hlt --port "$PORT"
        stop "$signal"
    done
}

@test "a finding's link goes on the address, with or without its #" {
    for link in '#view=loop&loop=0x100' 'view=loop&loop=0x100'; do
        serve a.hlt --no-browser --link "$link"
        assert_equal "${URL#http://127.0.0.1:*/*/}" '#view=loop&loop=0x100'
        stop TERM
    done
}

@test "it answers only to loopback's own names, and only its own page's questions" {
    serve a.hlt --no-browser
    for host in "127.0.0.1:$PORT" localhost:8000 LOCALHOST '[::1]:1'; do
        assert_equal "$host $(code_of api/inputs -H "Host: $host")" "$host 200"
    done
    for host in '' other.test "localhost.other.test:$PORT" 127.0.0.1.other.test localhost:1@other.test; do
        assert_equal "$host $(code_of '' -H "Host: $host") $(code_of api/inputs -H "Host: $host")" "$host 403 403"
    done
    assert_equal "$(code_of api/inputs -H 'Sec-Fetch-Site: same-site')" 403
    assert_equal "$(code_of '' -H 'Sec-Fetch-Site: cross-site')" 200
}

@test "it answers nothing without the secret, which is new each time" {
    serve a.hlt --no-browser
    earlier=${URL#http://*/}
    stop TERM
    serve a.hlt --no-browser
    assert_contains "$(get '' --head)" "Referrer-Policy: no-referrer"
    secret=${URL#http://*/}
    for guess in '' "$earlier" "${secret::31}/" "${secret::31}x/" "x$secret"; do
        for path in '' api/inputs; do
            assert_equal "$(URL=http://127.0.0.1:$PORT/$guess get "$path" --write-out ' %{http_code}')" \
                "{\"error\":\"use the whole address that 'hotloop view' printed\"} 403"
        done
    done
}

@test "it only reads, and no request names a file" {
    hotloop sweep a.hlt --vary entries=8,16 --db s.db
    before=$(cksum a.hlt s.db)
    serve a.hlt s.db --no-browser
    for method in POST PUT DELETE OPTIONS; do
        assert_equal "$(code_of api/inputs -X "$method" --data x)" 405
    done
    assert_equal "$(code_of '' --head)" 200
    for path in a.hlt "$PWD/a.hlt" "../${PWD##*/}/a.hlt" %2e%2e/a.hlt page.js; do
        assert_equal "$path $(code_of "$path")" "$path 404"
    done
    for path in ../a.hlt 'runs?input=s.db' 'runs?input=2' 'runs?input=0' 'runs?input=1&limit=-1' '%ff?%ff=%ff'; do
        assert_equal "$path $(code_of "api/$path")" "$path 400"
    done
    assert_equal "$(get 'api/designs?input=1' | jq .rows)" 2
    assert_equal "$(get api/designs -G -d input=1 --data-urlencode "trace=x' OR '1'='1" | jq .rows)" 0
    stop TERM
    assert_equal "$(cksum a.hlt s.db)" "$before"
    assert_equal "$(echo *)" "a.hlt s.db said"
}

@test "the page may run its own script and nothing else" {
    serve a.hlt --no-browser
    policy=$(get '' --head | grep -i '^Content-Security-Policy:')
    assert_contains "$policy" "default-src 'none'; script-src 'sha256-"
    assert_contains "$policy" "frame-ancestors 'none'"
    [[ $policy != *unsafe* ]]
    hotloop report a.hlt -o a.html
    assert_contains "$(grep -a -m 1 Content-Security-Policy a.html)" "default-src 'none'"
    run -1 grep -q connect-src a.html
}

@test "it leads the browser to its address through a private file, unless told not to" {
    mkfifo opened
    printf '#!/bin/sh\necho "$*" >opened\n' >browser
    chmod +x browser
    BROWSER=./browser serve a.hlt
    page=$(timeout 60 cat opened) secret=${URL#http://*/}
    [[ $page != *"${secret%/}"* ]]
    assert_contains "$(<"$page")" "url=$URL\""
    assert_equal "$(stat -c %a "${page%/*}")" 700
    stop TERM
    [[ ! -e ${page%/*} ]]
    BROWSER=./browser serve a.hlt --no-browser
    stop TERM
    assert_contains "$(<said)" "open that address in a browser"
    BROWSER=./missing serve a.hlt
    assert_equal "$(code_of '')" 200
}

@test "files are told apart by their contents" {
    hotloop sweep a.hlt --vary entries=8 --db results.hlt
    mv a.hlt trace.db
    serve trace.db results.hlt --set entries=64 --no-browser
    assert_equal "$(get api/inputs | jq -c '[.inputs[] | .path, .kind]')" \
        '["trace.db","trace","results.hlt","database"]'
    assert_equal "$(get api/inputs | jq -r .config)" entries=64
}

@test "the event files of one run are one input" {
    hotloop threads -o run.hle -- sh -c '/bin/true; /bin/true'
    hotloop threads -o other -- true
    serve run.*.hle run.hle other --no-browser
    assert_equal "$(get api/inputs | jq -c '[.inputs[] | .path, .kind, .paths[0]]')" \
        '["run.hle","events","run.hle","other","events","other"]'
    hotloop report run.*.hle run.hle -o run.html
}

@test "bad input gets one line, and an old report stays" {
    echo precious >old.html
    sqlite3 foreign.db 'CREATE TABLE t (a)'
    mkfifo pipe
    for command in "view --no-browser" "report -o old.html"; do
        read -ra words <<<"$command"
        assert_refuses 2 "name at least one" "${words[@]}"
        assert_refuses 1 "none: No such file" "${words[@]}" a.hlt none
        assert_refuses 1 "pipe: not a regular file" "${words[@]}" pipe
        assert_refuses 1 "not a trace, an event file or a results database" "${words[@]}" /bin/true
        assert_refuses 1 "not a hotloop results database" "${words[@]}" foreign.db
        assert_refuses 2 "did you mean 'entries'" "${words[@]}" a.hlt --set entires=8
        assert_refuses 1 "this build was not recorded" "${words[@]}" a.hlt --binary /bin/true
    done
    assert_refuses 2 "ports go up to 65535" view a.hlt --port 65536
    assert_refuses 2 "name the report" report a.hlt
    assert_refuses 2 "would destroy" report a.hlt -o a.hlt
    assert_refuses 2 "at most 10M" report a.hlt -o old.html --max-size 11M
    assert_refuses 2 "too little room" report a.hlt -o old.html --max-size 1k
    assert_equal "$(<old.html)" precious
}

@test "a part that fails is left out of a report, but a damaged trace fails it" {
    mkdir -p config/hotloop/rules
    echo 'title = t' >config/hotloop/rules/bad.ini
    XDG_CONFIG_HOME=$PWD/config run -0 hotloop report a.hlt -o a.html
    assert_contains "$output" "the report lacks its findings: $PWD/config/hotloop/rules/bad.ini"
    grep -q '"failed":"findings"' a.html
    grep -q '"accuracy",{"input":"0"}' a.html

    hotloop record -o t.hlt -- true
    printf damage | dd of=t.hlt bs=1 seek=$(($(stat -c %s t.hlt) / 2)) conv=notrunc status=none
    assert_refuses 1 "t.hlt: byte" report t.hlt -o t.html
    [[ ! -e t.html ]]
}

@test "a build without the viewer names the command that makes it" {
    mkdir -p bare/bin
    cp "$HOTLOOP" bare/bin/hotloop
    HOTLOOP=bare/bin/hotloop assert_refuses 1 "run 'make viewer'" view a.hlt
    HOTLOOP=bare/bin/hotloop assert_refuses 1 "run 'make viewer'" report a.hlt -o a.html
    run bare/bin/hotloop doctor
    assert_contains "$output" "For viewer: make viewer"
}

@test "a report carries the licences of the packages in it" {
    hotloop report a.hlt -o a.html
    grep -A 2 -x d3-scale a.html | grep Copyright
}

# All the text of a report's data, with its answers unpacked.
unpack() {
    node -e 'const page = require("fs").readFileSync(process.argv[1], "utf8");
        const { notes, answers } = JSON.parse(/id="report">(.*?)<.script>/s.exec(page)[1]);
        console.log(JSON.stringify(notes));
        for (const [name, , packed] of answers)
            console.log(name, require("zlib").inflateSync(Buffer.from(packed, "base64")).toString());' "$1"
}

@test "reports and exports hold the program's arguments only if asked" {
    hotloop record --sync -o t.hlt -- sh -c '/bin/true --password=hunter2; :' hunter2
    hotloop threads -o t.hle -- sh -c '/bin/true --password=hunter2; :' hunter2
    hotloop locks t.hle --db r.db
    for word in hunter2 hunter2b; do
        sed "s|</argv>|<arg>$word</arg>&|" "$ROOT/tests/sim/threads/races/helgrind.xml" >races.xml
        run hotloop races --from races.xml --db r.db
    done
    hotloop report t.hlt t.hle r.db -o asked.html --arguments
    assert_equal "$(unpack asked.html | awk '/hunter2/ && /^(inputs|races|findings) / { print $1 }' |
        sort -u | xargs)" "findings inputs races"
    run -0 hotloop report t.hlt t.hle r.db -o plain.html
    [[ $output != *lacks* ]]
    unpack plain.html >plain.txt
    grep -qF '"command":["sh"]' plain.txt

    hotloop export t.hlt --format callgrind --arguments --process 0 | grep '^cmd: .* hunter2'
    hotloop export t.hlt --format callgrind -o plain.callgrind
    grep -q '^cmd: ' plain.callgrind
    for input in t.hlt t.hle; do
        hotloop export $input --format perfetto -o plain.$input.pftrace
        hotloop export $input --format otf2 -o plain.$input
    done
    run -1 grep -rl hunter2 plain.*
}
