# SPDX-License-Identifier: GPL-2.0
#
# The video server: viewers stream the active files, while one uploader replaces
# passive ones. run.sh adds the variables and the run; "run.sh --print NAME"
# shows the result.

define fileset name=active,path=$dir,entries=$files,size=$file_bytes,dirwidth=16,prealloc=100,readonly
define fileset name=passive,path=$dir,entries=$passive,size=$file_bytes,dirwidth=512,prealloc=100

define process name=server,instances=1
{
	thread name=viewer,instances=$threads,memsize=2m
	{
		flowop openfile name=choose,filesetname=active,fd=1,directio
		flowop readwholefile name=watch,fd=1,iosize=1m,directio
		flowop closefile name=leave,fd=1
	}
	thread name=uploader,instances=1,memsize=2m
	{
		flowop deletefile name=withdraw,filesetname=passive
		flowop createfile name=announce,filesetname=passive,fd=1,directio
		flowop writewholefile name=upload,fd=1,srcfd=1,iosize=1m,directio
		flowop closefile name=publish,fd=1
		flowop delay name=pause,value=$pause_s
	}
}
