# The image of the gate {{.Gate}}.
FROM rust:{{.Version .RustVersion}}
ENV RUSTUP_TOOLCHAIN=$RUST_VERSION
RUN rustup component add rustfmt
