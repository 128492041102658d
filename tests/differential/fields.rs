//! Fields and values that only some releases take, beside some that all do.

/// Each program's, as lines of its configuration file.
pub fn fields(program: &str) -> &'static [&'static str] {
    match program {
        "kubelet" => &[
            "memorySwap: {swapBehavior: UnlimitedSwap}",
            "memorySwap: {swapBehavior: NoSwap}",
            "runOnce: true",
            "runOnce: false",
            "enforceNodeAllocatable: [pods, kube-reserved-compressible]\nkubeReservedCgroup: /a",
            "singleProcessOOMKill: null",
            "noSuchField: 1",
            "clusterDNS: [10.0.0.10]",
            "clusterDNS: 10.0.0.10",
            "evictionHard: {memory.available: 100Mi}",
            "evictionHard: [memory.available]",
            "maxPods: {}",
        ],
        "kube-proxy" => &[
            "udpIdleTimeout: 250ms",
            "nodePortAddresses: [primary]",
            "nodePortAddresses: [10.0.0.0/8]",
            "nodePortAddresses: primary",
            "mode: userspace",
            "conntrack: [1]",
        ],
        "kube-scheduler" => &[
            "healthzBindAddress: 0.0.0.0:10251",
            "leaderElection: {resourceLock: endpointsleases}",
            "leaderElection: {resourceLock: endpointsleases, leaderElect: false}",
            "leaderElection: {resourceLock: leases}",
            "profiles: {schedulerName: a}",
            "profiles: [{plugins: {placementGenerate: {}}}]",
            "profiles: [{plugins: {multiPoint: {enabled: [{name: EBSLimits}]}}}]",
            "profiles: [{plugins: {multiPoint: {disabled: [{name: EBSLimits}]}}}]",
            "profiles: [{plugins: {filter: {enabled: [{name: GCEPDLimits}]}}}]",
            "profiles: [{plugins: {score: {enabled: [{name: SelectorSpread}]}}}]",
            "profiles: [{plugins: {preEnqueue: {enabled: [{name: DefaultPreemption}]}}}]",
            "profiles: [{pluginConfig: [{args: {ignoredResources: [a]}, name: NodeResourcesFit}]}]",
            "profiles: [{pluginConfig: [{args: {ignored: [a]}, name: NodeResourcesFit}]}]",
        ],
        "kubeadm" => &[
            "apiServer: {extraArgs: {v: '2'}}",
            "apiServer: {extraArgs: [{name: v, value: '2'}]}",
            "scheduler: {extraArgs: {}}",
            "apiServer: {timeoutForControlPlane: 4m}",
            "proxy: {disabled: true}",
        ],
        _ => &[],
    }
}

/// Only those that a program judges before it is stopped.
pub fn flags(program: &str) -> &'static [&'static str] {
    match program {
        "kube-controller-manager" => &[
            "--controllers=*,-service,-route",
            "--controllers=*,-selinux-warning-controller",
            "--controllers=device-taint-eviction-controller",
            "--controllers=*,-podgroup-protection-controller",
            "--leader-elect-resource-lock=endpointsleases",
            "--leader-elect-resource-lock=leases",
            "--leader-elect-resource-lock=configmapsleases --leader-elect=false",
        ],
        "kubelet" => &["--runonce=false"],
        _ => &[],
    }
}

/// kube-apiserver's encryption file, which it reads before it is stopped.
pub const ENCRYPTION: [&str; 5] = [
    "resources: [{resources: [secrets], providers: [{identity: {}}]}]",
    "resources: [{resources: [secrets], providers: [{identity: {}}], provider: []}]",
    "resources: [{resources: secrets, providers: [{identity: {}}]}]",
    "resources: [{resources: [secrets], providers: [{kms: {name: a, endpoint: 'unix:///a'}}]}]",
    "resources: [{resources: [secrets], providers: [{kms: {name: a, endpoint: 'unix:///a', apiVersion: v1}}]}]",
];
