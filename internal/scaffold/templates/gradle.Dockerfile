# The image of the gate {{.Gate}}. Gradle runs on the first JDK, and finds its toolchain in /usr/lib/jvm.
ARG JAVA
FROM {{template "gradle-image" .}}${JAVA}
COPY --from=eclipse-temurin:{{.GradleToolchain}} /opt/java/openjdk /usr/lib/jvm/toolchain
