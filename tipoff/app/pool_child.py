"""One pool job in a process of its own. The server that started it pickles the job in, and the answer back out."""

import pickle
import signal
import sys

import msgspec

from tipoff.errors import TipoffError
from tipoff.forecast.forecast import Forecast
from tipoff.forecast.format import Dictionary

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl+C reaches this process too, and needs no traceback
    job, dictionary, given = pickle.load(sys.stdin.buffer)
    forecast = Forecast(msgspec.msgpack.decode(dictionary, type=Dictionary))
    try:
        pickle.dump(msgspec.json.encode(job(forecast, *given)), sys.stdout.buffer)
    except TipoffError as error:
        pickle.dump(error, sys.stdout.buffer)
