#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# fio on the module and the simulator agree in requests, bytes and each direction's run time.
# It boots one guest, with 6.12: the subject is the simulator, which runs on the host.

. "$(dirname "$0")/fio_lib.sh"

# After each of these, libaio's batches begin elsewhere in its ring.
readonly pauses='thinktime=5ms thinktime_blocks=10 thinktime_blocks_type=issue'

# The engines' depth and merging, and points that the generator leaves out.
readonly chosen=(
	'ioengine='{psync,posixaio,libaio,io_uring}' iodepth=8 rw='{randread,trim}' size=256k'
	'ioengine='{vsync,libaio,io_uring}' iodepth=32 iodepth_batch=32 size=512k'
	'ioengine='{libaio,io_uring}' iodepth=8 iodepth_batch=0 iodepth_batch_complete=8 size=512k'
	'ioengine=libaio iodepth=8 iodepth_batch=2 iodepth_batch_complete=2 size=256k'
	'ioengine=libaio iodepth=8 bs=64k size=1m loops=4'
	'ioengine=libaio iodepth=8 bs=64k size=4m rw=write verify=null'
	'ioengine=psync iodepth=4 io_submit_mode=offload size=256k'
	'ioengine=libaio iodepth=8 iodepth_batch_complete=0 size=32k'
	"ioengine="{libaio,io_uring}" iodepth=16 iodepth_batch=8 size=256k $pauses"
	'rw=randrw fsync=1 size=1m'
	'rw=write ioengine=libaio iodepth=8 size=256k fsync=16 numjobs=2 offset_increment=16m'
	'size=16k thinktime=50ms' 'ioengine=libaio iodepth=4 size=64k loops=3 thinktime=10ms'
	'ioengine='{psync,libaio}' rw=write sync=1 size=64k'
	'rw=write direct=0 size=64k fdatasync=1'
	'size=512k thinktime=50ms thinktime_iotime=100ms'
	'size=256k rate_iops=200 thinktime=50ms thinktime_blocks=16 rate_ignore_thinktime=1'
)

test_chosen_and_generated_jobs_agree()
{
	jobs_agree 20 "${chosen[@]}"
}

run_tests
