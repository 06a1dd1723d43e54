# oplab on Debian's own Swift. `make run` and `make test` build this where the system is not Linux, and so does the dev
# container. See docs/platforms.md.
ARG BASE=debian:13

FROM ${BASE} AS tools
# ncurses-term describes the host's terminal to libedit, and tini passes signals on and reaps orphans.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        swiftlang swiftlang-dev g++ llvm libedit-dev libcmark-dev libpng-dev libmicrohttpd-dev \
        git make nano ncurses-term tini \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --shell /bin/bash learner \
    && install -d -o learner -g learner /src /src/.build /var/cache/oplab
ENV LANG=C.UTF-8 TMPDIR=/var/tmp
ENTRYPOINT ["tini", "--"]

FROM tools AS checkout
USER learner
WORKDIR /src
COPY --chown=learner:learner . .

FROM checkout AS built
RUN make install PREFIX=/home/learner/installed

FROM tools AS oplab
COPY --from=built --chown=root:root /home/learner/installed /usr/local
USER learner
WORKDIR /home/learner
ENV XDG_CACHE_HOME=/var/cache
# The doctor compiles every example. The launcher runs oplab with the host's user id, which must be able to add to them.
RUN oplab doctor && chmod -R a+rwX /var/cache/oplab
CMD ["oplab"]
