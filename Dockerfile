# An image with the package in /opt/jfathom. docs/tasks.md says how to run it beside a JVM.
FROM maven:3-eclipse-temurin-25 AS build
COPY . /src
RUN mkdir /opt/jfathom && tar -xzf "$(/src/scripts/package)" -C /opt/jfathom --strip-components=1

FROM ubuntu:24.04
COPY --from=build /opt/jfathom /opt/jfathom
ENV PATH=/opt/jfathom/bin:$PATH
ENTRYPOINT ["jfathom"]
