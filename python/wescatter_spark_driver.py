"""The Spark driver of `wescatter --engine spark`: makes one Spark job of each message from the command line.

Started as `spark-submit wescatter_spark_driver.py PORT NODE BUNDLE`. It ends when the command line hangs up.
"""

from __future__ import annotations

import json
import os
import signal
import socket
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from pyspark import SparkConf, SparkContext

import wescatter_spark_executor as executor

# Threads are made on demand, one for each job in flight.
MOST_JOBS = 10_000
HEARTBEAT_SECONDS = 0.5
# Over TCP, every task waits 40 ms for a delayed acknowledgement between the JVM and Python. The folder is named because
# a socket's path must be short, and a container's temporary folder seldom is.
DEFAULTS = {"spark.python.unix.domain.socket.enabled": "true", "spark.python.unix.domain.socket.dir": "/tmp"}


class Driver:
    def __init__(self, port: int, node: str, bundle: str) -> None:
        self.node, self.bundle = node, bundle
        self.channel = socket.create_connection(("127.0.0.1", port))
        self.channel.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.sending = threading.Lock()
        self.channel.sendall(os.environ.pop("WESCATTER_SPARK_SECRET").encode())
        self.pool = ThreadPoolExecutor(MOST_JOBS)
        # Started on the side, so that a hang-up is noticed while Spark still waits for its master.
        self.context: Future[SparkContext] = Future()

    def send(self, header: dict[str, object], *replies: bytes) -> None:
        with self.sending:
            executor.write_message(self.channel, [json.dumps(header).encode(), *replies])

    def start_context(self) -> SparkContext:
        # Only with the JVM attached does a SparkConf hold what spark-submit was given.
        SparkContext._ensure_initialized()
        conf = SparkConf()
        for key, value in DEFAULTS.items():
            conf.setIfMissing(key, value)
        context = SparkContext(conf=conf)
        context.addPyFile(executor.__file__)
        context.addFile(self.bundle)
        self.node = conf.get("spark.wescatter.node", self.node)
        return context

    def cores(self, context: SparkContext) -> int:
        """How many tasks the executors can run at once: 0 without an executor. `defaultParallelism` is a setting."""
        scala = context._jsc.sc()
        return scala.maxNumConcurrentTasks(scala.resourceProfileManager().defaultResourceProfile())

    def run_job(self, call: int, requests: list[bytes]) -> None:
        try:
            context = self.context.result()
            task = partial(executor.answer_all, self.node, os.path.basename(self.bundle))
            reports, replies = zip(*context.parallelize(requests, len(requests)).mapPartitions(task).collect())
            self.send({"call": call, "reports": reports}, *replies)
        except Exception as error:
            self.send({"call": call, "error": str(error)})

    def listen(self) -> None:
        try:
            messages = self.channel.makefile("rb")
            while True:
                call, *requests = executor.read_message(messages)
                self.pool.submit(self.run_job, int(call), requests)
        finally:
            self.leave()

    def leave(self, *_signal: object) -> None:
        """Jobs in flight are not waited for. The JVM exits with us, and stops the application as it does."""
        try:
            # Over Unix sockets this server has a file, which only its shutdown removes.
            server = self.context.result(timeout=0)._accumulatorServer
            os.remove(server.server_address)
        finally:
            os._exit(1)

    def serve(self) -> None:
        signal.signal(signal.SIGTERM, self.leave)
        threading.Thread(target=self.listen, daemon=True).start()
        try:
            context = self.start_context()
            self.context.set_result(context)
            while True:
                self.send({"cores": self.cores(context)})
                time.sleep(HEARTBEAT_SECONDS)
        except Exception as error:
            self.send({"error": str(error)})
        finally:
            self.leave()


if __name__ == "__main__":
    Driver(int(sys.argv[1]), sys.argv[2], sys.argv[3]).serve()
