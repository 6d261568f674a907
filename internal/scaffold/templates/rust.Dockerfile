# The image of the gate {{.Gate}}. Add the libraries that the build needs.
{{- if .HasMatrix}}
ARG RUST
FROM rust:${RUST}
{{- else}}
FROM rust:{{.Version .RustVersion}}
{{- end}}
# The tests have no network, so rustup must not go looking for another toolchain.
ENV RUSTUP_TOOLCHAIN=$RUST_VERSION
RUN case "$(uname -m)" in aarch64) system=linux-arm ;; *) system=linux ;; esac \
 && curl -fsSL "https://get.nexte.st/latest/$system" | tar -xz -C "$CARGO_HOME/bin"
