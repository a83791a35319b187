# A private one-node Slurm: munged, slurmctld and slurmd, as this user and on loopback only.
# shellcheck shell=bash

# Below the ports that the kernel hands out by itself.
free_port() {
    local port=$((20000 + RANDOM % 10000))
    while [[ -n $(ss -Htan "sport = :$port") ]]; do port=$((port + 1)); done
    echo "$port"
}

write_slurm_conf() {
    cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$CLUSTER/munge.socket
StateSaveLocation=$CLUSTER/state
SlurmdSpoolDir=$CLUSTER/spool
SlurmctldPidFile=$CLUSTER/slurmctld.pid
SlurmdPidFile=$CLUSTER/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MessageTimeout=60
MaxArraySize=4
NodeName=node NodeAddr=127.0.0.1 NodeHostname=$(hostname -s) CPUs=4
PartitionName=all Nodes=node Default=YES State=UP
CONF
}

# start_daemon COMMAND...: in the foreground of a background job, so that its id is known.
start_daemon() {
    "$@" >"$CLUSTER/$1.log" 2>&1 </dev/null 3>&- &
    echo $! >>"$CLUSTER/pids"
}

node_is_idle() {
    [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]
}

queue_is_empty() {
    local jobs
    jobs=$(squeue --noheader) && [[ -z $jobs ]]
}

start_cluster() {
    # Slurm's daemons listen at the address of the host's name.
    if [[ $(getent ahostsv4 "$(hostname)") != 127.* ]]; then
        echo "the host's name must stand for a loopback address in /etc/hosts" >&2
        return 1
    fi
    unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}"
    CLUSTER=$(mktemp -d /tmp/slurm.XXXXXX) # short, since it holds sockets
    export CLUSTER SLURM_CONF=$CLUSTER/slurm.conf PATH=$PATH:/usr/sbin
    chmod 755 "$CLUSTER"
    mkdir "$CLUSTER"/{state,spool}
    write_slurm_conf
    mungekey --create --keyfile "$CLUSTER/munge.key"
    start_daemon munged --foreground --key-file "$CLUSTER/munge.key" --socket "$CLUSTER/munge.socket" \
        --pid-file "$CLUSTER/munged.pid" --seed-file "$CLUSTER/munged.seed"
    wait_until test -S "$CLUSTER/munge.socket"
    start_daemon slurmctld -D
    start_daemon slurmd -D -N node
    wait_until node_is_idle || { tail "$CLUSTER"/*.log && false; }
}

has_ended() {
    [[ $(ps -o stat= -p "$1") != [^Z]* ]]
}

stop_cluster() {
    [[ -n ${CLUSTER-} ]] || return 0
    local pid
    for pid in $(tac "$CLUSTER/pids"); do
        kill "$pid" 2>/dev/null && wait_until has_ended "$pid"
    done
    rm -rf "$CLUSTER"
}
