# oplab on the version of Swift that Xcode has. `make run` and `make test` build this where the system is not Linux, and
# so does the dev container. See docs/platforms.md.
ARG BASE=swift:6.3-bookworm

FROM ${BASE} AS tools
# locales-all, ncurses-term and tzdata know the host's locale, terminal and time zone. tini passes signals on.
# What is written outside the shared folders is lost with the container, so only the cache may be written to.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        libedit-dev libcmark-dev libpng-dev libmicrohttpd-dev libqrencode-dev libjs-codemirror \
        bubblewrap git make nano locales-all ncurses-term tzdata tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --shell /bin/bash learner \
    && install -d -o learner -g learner /src /src/.build /var/cache/learner /var/cache/learner/tmp \
    && chmod 755 /var/tmp
ENV LANG=C.UTF-8 XDG_CACHE_HOME=/var/cache/learner TMPDIR=/var/cache/learner/tmp
ENTRYPOINT ["tini", "--"]
USER learner
WORKDIR /src

FROM tools AS checkout
COPY --chown=learner:learner . .

# This takes only what the build reads, so that a change to anything else does not start it again.
FROM tools AS built
COPY --chown=learner:learner Package.swift Makefile ./
COPY --chown=learner:learner Scripts/build-step Scripts/install Scripts/install-packages Scripts/prepare-parser \
    Scripts/swift-packages Scripts/toolchain-folder Scripts/
COPY --chown=learner:learner Plugins Plugins
COPY --chown=learner:learner Tests Tests
COPY --chown=learner:learner Resources Resources
COPY --chown=learner:learner Lessons Lessons
COPY --chown=learner:learner Sources Sources
RUN make build && Scripts/install .build/release/oplab /home/learner/installed

FROM tools AS oplab
COPY --from=built --chown=root:root /home/learner/installed /usr/local
# The doctor compiles every example. The launcher runs oplab with the host's user id, which must be able to add to them.
RUN oplab doctor && chmod -R a+rwX /var/cache/learner
# A file that is saved to /tmp would be lost with the container too.
USER root
RUN chmod 755 /tmp
USER learner
CMD ["oplab"]

# Some of the Makefile's targets install packages of their own.
FROM oplab AS dev
USER root
RUN chmod 1777 /tmp /var/tmp && apt-get update && apt-get install -y --no-install-recommends sudo \
    && echo 'learner ALL=(root) NOPASSWD: ALL' >/etc/sudoers.d/learner
USER learner
