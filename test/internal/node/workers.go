package node

import (
	"net"
	"path/filepath"
	"strconv"
	"time"

	"github.com/weir-autoscaler/weir/test/internal/process"
)

const restartDelay = time.Second

// workers returns a process, not yet started, for each container with the worker image.
func (p *pod) workers() []*process.Process {
	var workers []*process.Process
	for _, container := range p.object.Spec.Containers {
		if container.Image != WorkerImage {
			continue
		}
		worker := &process.Process{
			Path: p.node.worker,
			Args: container.Args,
			Env:  []string{"POD_NAME=" + p.object.Name, "POD_IP=" + p.ip},
			Log:  filepath.Join(p.node.logs, p.object.Namespace+"_"+p.object.Name+".log"),
		}
		for _, variable := range container.Env {
			worker.Env = append(worker.Env, variable.Name+"="+variable.Value)
		}
		if len(container.Ports) > 0 {
			worker.Ready = process.Listening(net.JoinHostPort(p.ip, strconv.Itoa(int(container.Ports[0].ContainerPort))))
		}
		workers = append(workers, worker)
	}
	return workers
}

// startWorker tries until the worker runs or the Pod is deleted. It sends the worker on exited when it ends.
func (p *pod) startWorker(worker *process.Process, exited chan<- *process.Process) {
	for p.alive.Err() == nil {
		err := worker.Start(p.alive)
		if err == nil {
			go func() {
				<-worker.Exited()
				exited <- worker
			}()
			return
		}
		if p.alive.Err() == nil {
			p.complain(err)
		}
		p.report(false)
		p.sleep(restartDelay)
	}
}
