use super::*;

#[test]
fn command_lines() {
    assert_all(
        "up.sh",
        &[
            ("kubelet --feature-gates Aa=1,Bb=F --v=2", "kubelet Aa=true; kubelet Bb=false"),
            (
                "kubelet --feature-gates=' Aa = true , Bb=yes'",
                "kubelet Aa=true; kubelet Bb=bad(yes)",
            ),
            ("kubelet --feature-gates=AaBb --v=2", "kubelet AaBb="),
            ("kubelet --feature-gates= --v=2", ""),
            ("kubelet --feature-gates=Aa=true, --v=2", "kubelet Aa=true"),
            (
                "kubelet --feature-gates \\\n  Aa=${ON:-true},$MORE,Bb=t",
                "kubelet Aa=$; kubelet Bb=true",
            ),
            ("sudo kubeadm init --feature-gates=Aa=true", "kubeadm Aa=true"),
            ("kubeadm join && kube-proxy --feature_gates=Aa=true", "kube-proxy Aa=true"),
            (
                "curl -s x | INSTALL_K3S_EXEC=\"--kubelet-arg feature-gates=Aa=true --kube-apiserver-arg=feature-gates=Bb=true\" sh -",
                "kubelet Aa=true; kube-apiserver Bb=true",
            ),
            (
                "k3d cluster create --k3s-arg '--kube-scheduler-arg=feature-gates=Aa=true@server:*'",
                "kube-scheduler Aa=true",
            ),
            ("k3s server --etcd-arg=feature-gates=Aa=true", ""),
            (
                "minikube start --extra-config=apiserver.feature-gates=Aa=true",
                "kube-apiserver Aa=true",
            ),
            (
                "/etc/eks/bootstrap.sh prod --kubelet-extra-args '--node-labels=a=b --feature-gates=Aa=true'",
                "kubelet Aa=true",
            ),
            (
                "docker run --rm -v /a:/b registry.k8s.io/kube-apiserver:v1.30.0 --feature-gates=Aa=true",
                "kube-apiserver Aa=true",
            ),
            (
                "kube-apiserver --kubelet-client-key=k --etcd-servers https://etcd:2379 --feature-gates=Aa=true",
                "kube-apiserver Aa=true",
            ),
            ("csi-provisioner --root-dir /var/lib/kubelet --feature-gates=Aa=true", ""),
            ("./thing --feature-gates=Aa=true", "unknown Aa=true"),
            ("helm install cm jetstack/cert-manager --set featureGates=Aa=true", ""),
            (
                "helm install cp ./cp --set apiServer.featureGates.Aa=true,replicas=2",
                "kube-apiserver Aa=true",
            ),
            (
                "echo '--feature-gates=Aa=true' | sudo tee -a /var/snap/microk8s/current/args/kube-proxy",
                "kube-proxy Aa=true",
            ),
            (
                "sed -i 's/--feature-gates=Aa=true/--feature-gates=Bb=true/' /etc/default/kubelet",
                "kubelet Bb=true",
            ),
            ("sed -i 's#--v=2#--feature-gates=Aa=true#' /etc/default/kubelet", "kubelet Aa=true"),
            ("grep -q -- --feature-gates=Aa=true /etc/default/kubelet", ""),
            ("kubelet --v=2 # --feature-gates=Aa=true", ""),
            ("echo 'was: kubelet --feature-gates=Aa=true'", "kubelet Aa=true?"),
            ("systemctl stop kubelet\n\"$BIN\" --feature-gates=Aa=true", "unknown Aa=true"),
            ("echo the kubelet has a --feature-gates flag", ""),
            ("GATES=\"Aa=true\"\nkubelet --feature-gates=\"$GATES\"", "kubelet Aa=true"),
            ("MORE=--feature-gates=Aa=true\nkube-scheduler ${MORE}", "kube-scheduler Aa=true"),
            (
                "args=(\n  --v=2\n  --feature-gates=Aa=true\n)\nkubelet \"${args[@]}\"",
                "kubelet Aa=true",
            ),
            (
                "if [ $MINOR -lt 30 ]; then\n kubelet --feature-gates=Aa=true\nfi\nkubelet --feature-gates=Bb=true",
                "kubelet Aa=true?; kubelet Bb=true",
            ),
            (
                "jq '.featureGates.Aa = true' /etc/kubernetes/kubelet/kubelet-config.json",
                "kubelet Aa=true",
            ),
            (
                "talosctl patch mc -p '[{\"op\":\"add\",\"path\":\"/cluster/proxy/extraArgs\",\"value\":{\"feature-gates\":\"Aa=true\"}}]'",
                "kube-proxy Aa=true",
            ),
            (
                "cat <<'END' > /var/lib/kubelet/config.yaml\n# it's ours\nfeatureGates:\n  Aa: true\nEND\nkubeadm init --feature-gates=Bb=true",
                "kubelet Aa=true; kubeadm Bb=true",
            ),
            (
                "echo \"kind: KubeletConfiguration\nfeatureGates:\n  Aa: true\" > c.yaml",
                "kubelet Aa=true",
            ),
        ],
    );
}

#[test]
fn a_components_entry_counts_however_wrong_its_name_and_value_are() {
    for entry in ["lowercase=maybe", "kube:Aa=", "lowercase="] {
        let usages = scan("a.sh", &format!("kube-apiserver --feature-gates={entry} --v=2"));
        assert_eq!(usages.gates().next().unwrap().settings.len(), 1, "{entry}");
    }
}
