"""Runs Spark's Thrift server, with Delta, for as long as some test holds a share of users.lock."""
import fcntl
import glob
import os
import shutil
import subprocess
import sys
import tempfile
import time

import pyspark

LINGER_SECONDS = 15  # so that the next package's tests find it warm

shared, port = sys.argv[1:]
work = tempfile.mkdtemp(prefix="sparktest.")
spark_settings = {
    "master": "local[2]",
    "driver.host": "127.0.0.1",
    "driver.extraClassPath": ":".join(glob.glob(os.path.join(sys.prefix, "delta", "*.jar"))),
    "driver.extraJavaOptions": "-XX:ReservedCodeCacheSize=512m -XX:+UseParallelGC -Xss16m -Duser.timezone=UTC",
    "driver.memory": "3g",
    "local.dir": work,
    "log.level": "FATAL",
    "scheduler.mode": "FAIR",
    "ui.enabled": "false",
    "sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "sql.catalogImplementation": "in-memory",
    "sql.warehouse.dir": work + "/tables",
    "sql.session.timeZone": "UTC",
    "sql.datetime.java8API.enabled": "true",
    "sql.debug.maxToStringFields": "10000",
    # The tables are tiny, so planning for scale is all that would take time.
    "sql.adaptive.enabled": "false",
    "sql.artifact.isolation.enabled": "false",
    "sql.codegen.wholeStage": "false",
    "sql.codegen.cache.maxEntries": "5000",
    "sql.shuffle.partitions": "1",
    "databricks.delta.snapshotPartitions": "1",
}
hive_settings = {
    "server2.transport.mode": "http",
    "server2.thrift.http.path": "cliservice",
    "server2.thrift.bind.host": "127.0.0.1",
    "server2.thrift.http.port": port,
    "server2.thrift.http.cookie.auth.enabled": "false",
    "server2.logging.operation.enabled": "false",
    "exec.scratchdir": work + "/scratch",
}
command = [os.path.join(os.path.dirname(pyspark.__file__), "bin", "spark-submit")]
for name, value in spark_settings.items():
    command += ["--conf", f"spark.{name}={value}"]
command += ["--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", "spark-internal"]
for name, value in hive_settings.items():
    command += ["--hiveconf", f"hive.{name}={value}"]
server = subprocess.Popen(command, cwd=work, env=dict(os.environ, SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable))

with open(os.path.join(shared, "users.lock")) as users:
    unused = 0
    while server.poll() is None:
        try:
            fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
            unused += 1
            if unused > LINGER_SECONDS:
                break  # with the lock held, so that no test joins a server that is stopping
            fcntl.flock(users, fcntl.LOCK_UN)
        except BlockingIOError:
            unused = 0
        time.sleep(1)
    server.kill()
    server.wait()
    shutil.rmtree(work, ignore_errors=True)
