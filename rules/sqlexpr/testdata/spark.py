"""Answers the differential test's questions with real Spark: JSON in, JSON out."""

import json
import logging
import sys

import py4j.java_gateway
import py4j.protocol
from pyspark.sql import SparkSession

logging.disable(logging.CRITICAL)
unconverted = py4j.protocol.get_return_value
spark = (
    SparkSession.builder.master("local[1]")
    .config("spark.ui.enabled", "false")
    .config("spark.driver.host", "127.0.0.1")
    .config("spark.driver.bindAddress", "127.0.0.1")
    .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dfile.encoding=UTF-8")
    .config("spark.sql.session.timeZone", "UTC")
    .config("spark.sql.ansi.enabled", "true")
    .config("spark.sql.shuffle.partitions", "1")
    .config("spark.sql.adaptive.enabled", "false")
    .config("spark.sql.codegen.wholeStage", "false")
    .config("spark.sql.alwaysInlineCommonExpr", "true")
    .getOrCreate()
)
spark.sparkContext.setLogLevel("OFF")
Projection = spark._jvm.org.apache.spark.sql.catalyst.expressions.InterpretedProjection


def brief(error):
    java = getattr(error, "java_exception", None)
    return (str(error) if java is None else java.toString())[:200]


def expression(sql):
    """Evaluates the planned expression row by row, since a statement stops at its first error."""
    try:
        planned = spark._jsparkSession.sql(f"SELECT binary(string({sql})), typeof({sql}) FROM t").queryExecution()
        plan = planned.optimizedPlan()
    except Exception as error:
        return {"Refused": brief(error)}
    items = plan.projectList()
    value = Projection(items.take(1), table.analyzed().output())
    cells = []
    for row in rows:
        try:
            text = value.apply(row).getBinary(0)
            cells.append({"Null": True} if text is None else {"Text": text.decode(errors="replace")})
        except py4j.protocol.Py4JJavaError:
            cells.append({"Error": "raised"})
    return {"Types": [items.last().child().toString()], "Rows": [[cell] for cell in cells]}


def query(sql):
    try:
        result = spark.sql(sql)
        types = [field.dataType.simpleString() for field in result.schema]
        names = [f"c{i}" for i in range(len(types))]
        found = result.toDF(*names).selectExpr(*[f"string({name})" for name in names]).collect()
    except Exception as error:
        return {"Refused": brief(error)}
    return {"Types": types, "Rows": [[{"Null": True} if text is None else {"Text": text} for text in row] for row in found]}


asked = json.load(sys.stdin)
frame = spark.sql(asked["Table"]).coalesce(1).localCheckpoint()
frame.createTempView("t")
table = spark.table("t")._jdf.queryExecution()
rows = list(table.executedPlan().executeCollect())
# PySpark's own wrapper takes many calls to describe each exception.
py4j.java_gateway.get_return_value = unconverted
with open(sys.argv[1], "w") as answers:
    json.dump([query(q["SQL"]) if q["IsQuery"] else expression(q["SQL"]) for q in asked["Questions"]], answers)
spark.stop()
