# SPDX-License-Identifier: GPL-2.0
#
# The web server: each visitor reads some pages, then adds to one shared log.
# run.sh adds the variables and the run; "run.sh --print NAME" shows the result.

define fileset name=pages,path=$dir,entries=$files,size=$file_bytes,dirwidth=256,prealloc=100,readonly
define fileset name=log,path=$dir,entries=1,size=$file_bytes,dirwidth=1,prealloc=100

define flowop name=serve
{
	flowop openfile name=find,filesetname=pages,fd=1,directio
	flowop readwholefile name=send,fd=1,iosize=16k,directio
	flowop closefile name=done,fd=1
}

define process name=server,instances=1
{
	thread name=visitor,instances=$threads,memsize=1m
	{
		flowop serve name=visit,iters=$reads
		flowop appendfile name=note,filesetname=log,fd=2,iosize=16k,directio
	}
}
